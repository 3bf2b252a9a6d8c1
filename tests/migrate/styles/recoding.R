library(MASS)
d <- read.csv("loans.csv")
d$rich <- 0
d$rich[d$income > median(d$income)] <- 1
d$band <- cut(d$age, c(0, 35, 50, 200), labels = c("young", "middle", "old"))
fit <- lda(rich ~ debt + band, data = d, prior = c(0.5, 0.5))
p <- predict(fit)$posterior[, 2]
label <- rep("poor", nrow(d))
label[p > 0.4] <- "rich"
table(label, d$rich)
