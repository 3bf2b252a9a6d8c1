library(dplyr)
d <- read.csv("loans.csv")
impute <- function(x, how = median, ...) ifelse(is.na(x), how(x, na.rm = TRUE, ...), x)
spread <- function(x) diff(range(x, na.rm = TRUE))
each_of <- function(rows, f) sapply(rows[c("income", "debt")], f)
twice <- function(rows, f) each_of(rows, f) * 2
prepare <- function(rows, how) mutate(rows, debt = impute(debt, how))
impute(d$income)[1:3]
impute(d$income, mean)[1:3]
twice(d, spread)
d %>% filter(age > 30) %>% prepare(mean) %>% head(3)
