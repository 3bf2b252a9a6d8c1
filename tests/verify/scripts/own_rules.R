# A script that defines a rule itself, with its own argument names, and calls it inside a function.
main <- function() {
  discriminiant.fisher <- function(A, B, new = NULL) {
    if (is.null(new)) new <- rbind(A, B)
    w <- solve((nrow(A) - 1) * cov(A) + (nrow(B) - 1) * cov(B), colMeans(B) - colMeans(A))
    y <- scale(new, colMeans(rbind(A, B)), FALSE) %*% w
    t(ifelse(y <= 0, 1, 2))
  }
  print(discriminiant.fisher(iris[51:100, 1:4], iris[101:140, 1:4]))
  set.seed(1)
  print(discriminiant.fisher(matrix(rnorm(20), 10), matrix(rnorm(20, 1), 10), matrix(rnorm(8), 4)))
}
main()
