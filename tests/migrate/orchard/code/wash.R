source("../lib/fruit.R")
raw = read.csv("../data/harvest.csv", stringsAsFactors = TRUE)
dir.create("../results", showWarnings = FALSE)
write.csv(tidy(raw), "../results/clean.csv", row.names = FALSE)
