d <- read.csv("loans.csv", stringsAsFactors = TRUE)
klaR::partimat(status ~ income + debt, d, method = "lda", main = "Loans")
a <- klaR::rda(status ~ income + debt, d, gamma = 0.1, lambda = 0.5)$means
