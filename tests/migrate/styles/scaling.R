library(MASS)
d <- read.csv("loans.csv")[c(2:4, 7)]
set.seed(4)
part <- sample(2, nrow(d), replace = TRUE, prob = c(0.7, 0.3))
training <- d[part == 1, ]
testing <- d[part == 2, ]
training[-4] <- scale(training[-4])
testing[, 1:3] <- scale(testing[, 1:3])
scores <- as.data.frame(predict(lda(grade ~ ., training), testing))
head(scores[c(5, 1)])
