library(MASS)
d <- read.csv("loans.csv")
fit <- qda(status ~ income + debt, d)
grid <- expand.grid(income = seq(min(d$income), max(d$income), length = 7), debt = seq(0, 30, by = 7.5))
z <- matrix(as.numeric(predict(fit, grid)$class), nrow = 7)
post <- predict(fit, grid)$post
margin <- post[, 1] - pmax(post[, 2], post[, 3])
