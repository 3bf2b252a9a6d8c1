library(MASS)
d <- read.csv("loans.csv")
set.seed(4)
fold <- sample(rep(1:5, length.out = nrow(d)))
accuracy <- c()
for (k in 1:5) {
  fit <- lda(grade ~ income + debt + age, data = d[fold != k, ])
  accuracy[k] <- mean(predict(fit, d[fold == k, ])$class == d$grade[fold == k])
}
round(c(mean = mean(accuracy), sd = sd(accuracy)), 3)
