library(MASS)
source("discriminiant.R")
d <- read.csv("loans.csv")
good <- d[d$status == "good", 2:4]
others <- d[d$status != "good", 2:4]
blong <- discriminiant.bayes(good, others, rate = nrow(others) / nrow(good), var.equal = TRUE)
table(blong, rep(1:2, c(nrow(good), nrow(others))))
