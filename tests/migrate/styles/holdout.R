library(MASS)
loans <- read.csv("loans.csv")
set.seed(4)
keep <- sample(nrow(loans), 0.7 * nrow(loans))   # training rows
loans.lda <- lda(status ~ income + debt, loans[keep, ])
tab <- table(loans$status[-keep], predict(loans.lda, loans[-keep, ])$class)
sum(diag(tab)) / sum(tab)
