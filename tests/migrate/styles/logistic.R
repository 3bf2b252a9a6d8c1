loans <- read.csv("loans.csv")
loans$repaid <- factor(ifelse(loans$grade > 1, "yes", "no"))
old <- loans$age > 30
fit <- glm(repaid ~ income + debt + region, data = loans, family = binomial, subset = old)
summary(fit)
summary(fit)$coef[, 4]
exp(coef(fit))
contrasts(loans$repaid)
chance <- predict(fit, loans[!old, ], type = "response")
guess <- rep("no", length(chance))
guess[chance > .5] <- "yes"
table(guess, loans$repaid[!old])
mean(fitted(fit))
