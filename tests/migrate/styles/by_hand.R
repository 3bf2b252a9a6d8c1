library(MASS)
d <- read.csv("loans.csv")
a <- d[d$status == "good", 2:3]
b <- d[d$status != "good", 2:3]
S <- ((nrow(a) - 1) * cov(a) + (nrow(b) - 1) * cov(b)) / (nrow(d) - 2)
w <- solve(S) %*% (colMeans(a) - colMeans(b))
score <- as.matrix(d[, 2:3]) %*% w
gap <- mahalanobis(colMeans(a), colMeans(b), S)
share <- mean(score > gap)
