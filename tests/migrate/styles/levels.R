library(MASS)
d <- read.csv("loans.csv", stringsAsFactors = TRUE)
two <- droplevels(subset(d, !status %in% c("late", "arrears")))
two$status <- relevel(two$status, "good")
levels(two$region)[1] <- "first"
fit <- lda(two[, c("income", "debt")], two$status)
both <- cbind(truth = two$status, guess = predict(fit)$class)
fit$means["good", ]
