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
centres <- NULL
left <- 3
while (left > 0) {
  centres <- rbind(centres, colMeans(predict(fit, d[d$grade == left, ])$x))
  left <- left - 1
}
d[predict(fit, d)$class == 1, c("age", "debt")] <- 0.5
