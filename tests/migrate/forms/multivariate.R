d <- read.csv("loans.csv")
x <- d[c("income", "debt", "age")]
axes <- function(x, m = 2, turn = "varimax", shares = TRUE) {
  require(stats)
  library(splines)
  found <- eigen(cor(x))
  weights <- abs(found$vectors)[, 1:m]
  if (turn == "varimax" & m > 1) weights <- varimax(weights)$loadings
  fit <- NULL
  if (m <= 1) fit$weights <- data.frame(first = weights) else fit$weights <- weights
  if (shares) fit$shares <- apply(fit$weights^2, 2, sum)
  fit
}
a <- axes(x)$shares
a <- axes(x, turn = "none")$weights
gaps <- dist(x, "minkowski", p = 3)
a <- c(min(gaps), mean(gaps), cor(gaps, dist(x)))
a <- list(gaps = gaps)
tree <- hclust(gaps)
names(tree)
fit <- lm(debt ~ income + log(age), d)
names(fit)
a <- apply(fit$model, 2, sd)
counts <- ftable(d$status, d$age > 40, d$debt > 12)
counts
rowSums(counts)
a <- c(mode(d), mode(d$status))
bartlett.test(x)
a <- kruskal.test(split(d$debt, d$status))$p.value
