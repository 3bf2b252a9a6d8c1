d <- read.csv("loans.csv", stringsAsFactors = TRUE)
set.seed(1)
a <- caTools::sample.split(d$status, 0.7)
a <- mvnormtest::mshapiro.test(t(d[2:4]))$p.value
