source("limits.R")
x <- matrix(c(2, 4, 3, 7, 5, 9, 1, 8, 2, 6, 6, 3), 6)
center <- colMeans(x)
S <- cov(x)
d2 <- mahalanobis(x, center, S)
max <- max(d2)
farthest <- which.max(d2)
outlier <- x[farthest, ]
beyond <- sum(d2 > limit)
