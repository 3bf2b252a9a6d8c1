library(MASS)
d <- read.csv("loans.csv")
groups <- split(d[, 2:4], d$status)
distances <- sapply(groups, function(g) mahalanobis(d[, 2:4], colMeans(g), cov(g)))
nearest <- colnames(distances)[apply(distances, 1, which.min)]
right <- tapply(nearest == d$status, d$status, mean)
spread <- apply(distances, 2, function(v) max(v) - min(v))
