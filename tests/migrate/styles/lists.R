library(MASS)
d <- read.csv("loans.csv")
results <- list()
for (name in c("income", "debt")) {
  fit <- lda(as.formula(paste("status ~", name)), d)
  results[[name]] <- mean(predict(fit)$class == d$status)
}
table <- data.frame(predictor = names(results), accuracy = unlist(results))
table[which.max(table$accuracy), "predictor"]
