library(MASS)
d <- read.csv("loans.csv")
results <- NULL
size <- 50
while (size < nrow(d)) {
  fit <- lda(grade ~ income + debt, d[1:size, ])
  results <- rbind(results, data.frame(size = size, right = mean(predict(fit, d)$class == d$grade)))
  size <- size + 15
}
results[results$right == max(results$right), ]
