library(MASS)
d <- read.csv("loans.csv")
d$good <- d$status == "good"
p <- predict(lda(good ~ income + debt, d))$posterior[, "TRUE"]
best <- 0
rates <- matrix(0, 4, 2)
for (i in 1:4) {
  said <- p > i / 5
  rates[i, ] <- c(sum(said & d$good), sum(said & !d$good)) / nrow(d)
  if (mean(said == d$good) > best) {
    best <- mean(said == d$good)
    chosen <- i / 5
  }
}
cat(sprintf("best %.3f at %.1f\n", best, chosen))
