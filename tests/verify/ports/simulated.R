library(MASS)
set.seed(7)
Z <- data.frame(a = rnorm(30, rep(0:2, 10)), b = rnorm(30), g = rep(1:3, 10))
first <- Z[1:24, ]
fit <- lda(first[, 3] ~ first[, 1] + first[, 2])
scores <- predict(fit)$x
one <- first["a"]
rm(list = ls())
