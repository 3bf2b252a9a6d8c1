library(MASS)
loans <- read.csv("loans.csv")
pca <- prcomp(loans[c("income", "debt", "age")], scale = TRUE)
summary(pca)
scores <- data.frame(pca$x[, 1:2], status = loans$status)
fit <- lda(status ~ ., scores)
fresh <- as.data.frame(predict(pca, loans[1:9, ]))
predict(fit, fresh)$class
