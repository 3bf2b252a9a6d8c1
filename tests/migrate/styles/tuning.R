library(caret)
loans <- read.csv("loans.csv", stringsAsFactors = TRUE)
set.seed(4)
folds <- createFolds(loans$status, k = 3, returnTrain = TRUE)
control <- trainControl(method = "cv", number = 3, index = folds)
fit <- train(status ~ income + debt + region, data = loans, method = "lda", preProcess = c("center", "scale"), trControl = control)
fit$results$Accuracy
chances <- predict(fit, loans[1:5, ], type = "prob")
steps <- preProcess(loans[2:4], method = "pca")
again <- train(predict(steps, loans[2:4]), loans$status, method = "qda", trControl = trainControl(number = 3))
again$resample
table(predict(again), loans$status)
