library(MASS)
loans <- read.csv("loans.csv", stringsAsFactors = TRUE)
set.seed(1)
rows <- sample(nrow(loans), 0.7 * nrow(loans))
train <- loans[rows, ]
test <- loans[-rows, ]
fit <- lda(grade ~ income + debt + age + score + rate + term, train)
predicted <- predict(fit, test)$class
print(table(predicted, test$grade))
result <- mean(predicted == test$grade)
print(result)
