library(MASS)
source("../lib/fruit.R")
words = commandArgs(trailingOnly = TRUE)
stopifnot(length(words) == 1)
crate = tidy(read.csv(words[1]))
crate$guess = predict(readRDS("../results/fit.rds"), crate)$class
cat(nrow(crate), "apples,", percent(mean(crate$guess == "gala")), "% gala\n")
