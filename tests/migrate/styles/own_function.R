library(MASS)
d <- read.csv("loans.csv")
report <- function(truth, guess, digits = 3) {
  counts <- table(truth, guess)
  print(counts)
  rate <- 1 - sum(diag(counts)) / sum(counts)
  cat("Error rate:", round(rate, digits), "of", length(truth), "\n")
  invisible(rate)
}
a <- report(d$status, predict(lda(status ~ income, d))$class)
b <- report(d$status, qda(status ~ income + debt, d, CV = TRUE)$class, digits = 2)
if (a < b) cat("lda is better\n") else cat("qda is as good\n")
