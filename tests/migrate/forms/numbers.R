d <- read.csv("loans.csv")
x <- iris[1:4]
v <- d$income
a <- x * 2
a <- log(v, 3)
a <- log(v, 2)
a <- +round(v)
a <- pmax(x$Sepal.Length, c(5, 6))
a <- pnorm(v, 50, 10)
a <- c(1, 2, 3, 4) * colMeans(x)
a <- !v
a <- nrow(d) > 5 && !(ncol(d) > 9)
a <- isTRUE(v > 0)
a <- any(v > 70)
a <- d$grade %in% c("1", "2")
a <- (v > 50) %in% TRUE
a <- (v > 50) == FALSE
a <- "a" %in% c("a", "b")
a <- which(colMeans(x) > 3)
a <- ifelse(nrow(d) > 5, 1, 2)
set.seed(1)
a <- ifelse(v > 60, rnorm(nrow(d)), v)
a <- MASS::mvrnorm(1, c(0, 1), diag(2))
a <- sum(x$Sepal.Length > 5)
a <- mean(x$Sepal.Length > 5)
a <- length(which(v > 50))
a <- margin.table(table(d$status, d$region))
a <- nrow(d):ncol(d)
a <- 3:1
a <- seq(along.with = v)
a <- seq(2, nrow(d))
a <- rep(1:2, 2, 5, 2)
a <- unlist(v)
a <- length(d)
a <- as.numeric(x[1, ])
a <- as.numeric(v)
a <- as.vector(d[, 2])
a <- names(which.max(colMeans(x)))
a <- is.numeric(d)
a <- is.vector(v)
b <- d[, 2]
a <- is.vector(b)
a <- sprintf("%5s", d$region)
a <- paste("n:", mean(v))
a <- paste("a", gsub("\\.", "/", "b.c"))
a <- format(as.Date("2024-03-01"), "%Y-%m")
cat("rows:", nrow(d))
a <- d$status %in% d$region
a <- d$age + d$grade
a <- seq(3)
a <- sprintf("%s!", "done")
a <- c(rowMeans(d[order(v), 2:3]), 1)
a <- eigen(cov(x), symmetric = TRUE)$values
str(data.frame(a = c(1, 2), b = 1:2))
options(digits = 4, warn = -1)
summary(x)
cat(pi, format(exp(1) * 1000), "\n")
a <- eigen(solve(cov(x[1:2])) %*% cov(x[3:4]))$values
a <- table(rep(1:2, 75), iris$Species)
a <- seq(length = nrow(d))
