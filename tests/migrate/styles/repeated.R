library(MASS)
d <- read.csv("loans.csv")
set.seed(4)
errors <- replicate(5, {
  rows <- sample(1:nrow(d), 60)
  fit <- lda(status ~ income + debt, d, subset = rows)
  mean(predict(fit, d[-rows, ])$class != d$status[-rows])
})
summary(errors)
