library(MASS)
d <- read.csv("loans.csv")
x <- as.matrix(d[2:4])
d2 <- mahalanobis(x, colMeans(x), cov(x))
far <- which(d2 > qchisq(0.9, df = ncol(x)))
d$far <- ifelse(d2 > qchisq(0.9, 3), "yes", "no")
worst <- d[order(-d2)[1:3], c("id", "income")]
length(far)
