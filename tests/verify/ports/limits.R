limit <- 2
