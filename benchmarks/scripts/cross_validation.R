library(MASS)
loans <- read.csv("loans.csv", stringsAsFactors = TRUE)
set.seed(1)
folds <- sample(rep(1:10, length.out = nrow(loans)))
accuracy <- numeric(10)
for (k in 1:10) {
  train <- loans[folds != k, ]
  test <- loans[folds == k, ]
  fit <- lda(grade ~ income + debt + age + score + rate + term, train)
  accuracy[k] <- mean(predict(fit, test)$class == test$grade)
}
result <- mean(accuracy)
print(result)
