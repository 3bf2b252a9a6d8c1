source("../../lib/fruit.R")
