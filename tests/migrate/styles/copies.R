library(MASS)
d <- read.csv("loans.csv")
e <- d
e$income <- log(e$income)
e[e$age > 60, "age"] <- 60.5
shrink <- function(rows) {
  rows$debt <- rows$debt / 2
  rows
}
fits <- list(raw = lda(status ~ income + age + debt, d), changed = lda(status ~ income + age + debt, shrink(e)))
fits$raw$means - fits$changed$means
