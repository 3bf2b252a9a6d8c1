library(MASS)
d <- read.csv("loans.csv")
x <- d[, c("income", "debt")]
g <- factor(d$status)
errors <- 0
for (i in 1:nrow(d)) {
  # without row i
  fit <- lda(x[-i, ], g[-i])
  errors <- errors + as.numeric(predict(fit, x[i, ])$class != g[i])
}
errors / nrow(d)
