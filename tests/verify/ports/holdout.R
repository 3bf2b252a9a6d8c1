library(MASS)
loans <- read.csv("loans.csv", stringsAsFactors = TRUE)
loans$income <- loans$income / 1000
set.seed(4)
keep <- sample(nrow(loans), 40)
train <- loans[keep, ]
test <- loans[-keep, ]
loans.lda <- lda(status ~ income + debt, train)
pred <- predict(loans.lda, test)
flagged <- ifelse(pred$posterior[, "late"] > 0.3, "late", "paid")
tab <- table(test$status, flagged)
accuracy <- sum(diag(tab)) / sum(tab)
write.csv(tab, "confusion.csv")
