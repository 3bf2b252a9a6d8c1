d <- read.csv("loans.csv")
sorted <- function(x) {
  if (length(x) <= 1) return(x)
  c(sorted(x[x < x[1]]), x[x == x[1]], sorted(x[x > x[1]]))
}
power <- function(m, k) if (k == 1) m else m %*% power(m, k - 1)
complete <- na.omit(d)
sorted(complete$age[1:12])
power(cor(complete[c("income", "debt")]), 3)
