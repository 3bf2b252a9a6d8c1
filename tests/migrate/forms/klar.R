d <- read.csv("loans.csv", stringsAsFactors = TRUE)
klaR::partimat(status ~ income + debt, d, method = "lda", main = "Loans")
a <- klaR::rda(status ~ income + debt, d, gamma = 0.1, lambda = 0.5)$means
library(MASS)
set.seed(2)
stepped <- klaR::stepclass(Species ~ ., data = iris, method = "lda")
stepped$model
stepped$process
stepped$formula
