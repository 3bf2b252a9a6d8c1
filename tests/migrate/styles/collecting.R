d <- read.csv("loans.csv")
means <- c() # one for each column
counts <- NULL
for (name in c("income", "debt")) {
  means <- c(means, mean(d[[name]]))
  counts <- c(counts, sum(d[[name]] > 15))
}
shares <- function(n) {
  found <- c()
  for (i in 1:n) found[i] <- mean(d$grade == i)
  found
}
shares(3)

# These are no lists: a round is skipped, the vector is read, or the place is not the round's.
skipped <- c()
for (i in 1:3) {
  if (i == 2) next
  skipped[i] <- i / 2
}
running <- c()
for (i in 1:3) running[i] <- sum(running) + i
later <- c()
for (i in 2:3) later[i] <- i / 2
moved <- c()
for (i in 1:3) {
  i <- i * 2
  moved[i] <- i / 2
}
lapply(split(d$age, d$status), range)
