library(MASS)
set.seed(8)
calls <- 0
counted <- function(x) { calls <<- calls + 1; x }
print(lda(Species ~ ., data = iris[sample(150, 80), ], subset = counted(sample(80, 60)))$svd)
print(mahalanobis(matrix(rnorm(6), 3), counted(rnorm(2)), diag(runif(2))))
fit <- qda(matrix(rnorm(120), 60), gl(2, 30), method = "mve")
print(predict(fit, matrix(rnorm(8), 4))$posterior)
print(predict(lda(cbind(c(-1, 0, 1, 3, 4, 5)), gl(2, 3)), cbind(rep(2, 9)))$class)
print(c(calls, runif(1)))
