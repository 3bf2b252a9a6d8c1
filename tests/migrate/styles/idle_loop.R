library(MASS)
d <- read.csv("loans.csv")
for (j in which(d$age %% 1 > 0)) d$age[j] <- floor(d$age[j])
if (nrow(d) > 100) d <- d[-(1:10), ]
fit <- lda(status ~ age + income, d)
