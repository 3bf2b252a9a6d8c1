d <- read.csv("loans.csv")
x <- iris[1:4]
m <- as.matrix(d[c("income", "debt", "age")])
j <- d$grade[1]
a <- d[, j]
a <- d[["age"]]
a <- d$age[[2]]
a <- x$Sepal.Length[floor(1:3 * 1.5)]
a <- head(m, 2)
a <- m[, ]
a <- m[1:8, ]
a <- m[!is.na(d$age), ]
a <- m[, -1]
a <- m[1, , drop = FALSE]
a <- m[j, j]
a <- m[1, 2]
a <- m[m > 60]
a <- m[d$id == "L001", ]
a <- factor(d$status)[1:2, drop = TRUE]
a <- d[, c(TRUE, FALSE)]
a <- t(d$age)
a <- solve(cov(m), colMeans(m))
a <- as.matrix(m)
a <- drop(d$age)
groups <- split(d$age, d$status)
a <- groups$bad
a <- groups[["bad"]]
a <- groups[[d$status[1]]]
a <- groups[[j]]
a <- length(groups)
names(groups) <- c("a", "b", "c")
pair <- list(1, "b")
a <- pair[[2]]
names(pair) <- c("one", "two")
items <- vector("list", 2)
for (i in 1:2) items[[i]] <- mean(d$age) * i
for (i in 1:2) a <- items[[i]]
f <- factor(d$status)
f[1] <- "bad"
a <- d[, 2]
a[1] <- 0
a <- d$age
a[[2]] <- 0
e <- d
e$id <- NULL
e[, "age"] <- e$age + 1
e[c("grade", "debt")] <- NULL
e$half <- c(1, 2)
e[[1]] <- 0
e[is.na(e)] <- 0
rownames(e) <- d$id
names(x) <- c("a", "b", "c", "d")
colnames(m) <- c("a", "b", "c")
m[1, 2] <- 0
m[m > 60] <- 60
s <- cov(m)
diag(s) <- 1
a <- s[as.numeric(iris$Species)[1], 1]
a <- d$inc
a <- x[, -(1:3)]
a <- matrix(0, 1, 2, dimnames = list("a", c("b", "c")))
pair$three <- 3
a <- rbind(data.frame(v = d$age), data.frame(v = d$id))
spreads <- array(0, c(2, 2, 3))
for (i in 1:3) spreads[, , i] <- var(iris[iris$Species == levels(iris$Species)[i], 1:2])
a <- solve(spreads[, , 2]) * spreads[1, 2, 3]
a <- colMeans(iris[1:4])
dim(a) <- c(1, length(a))
errors <- rep(0, 3)
for (i in 1:3) errors[i] <- i / 4
some <- as.matrix(read.csv("loans.csv")[2:3])[1:20, 1]
line <- matrix(0, 1, nrow(d))
for (i in 1:nrow(d)) line[i] <- d$age[i] / 2
gaps <- matrix(0, nrow(m), 3)
for (i in 1:nrow(m)) gaps[i, ] <- m[i, ] - colMeans(m)
for (k in 1:3) gaps[, k] <- m[, k] / 2
sizes <- numeric(nrow(m))
for (i in 1:nrow(m)) sizes[i] <- m[i, ] %*% m[i, ]
pooled <- 0
for (kind in unique(d$status)) pooled <- pooled + cov(m[d$status == kind, ])
a <- solve(pooled)
d$note[d$age > 50] <- "old"
chosen <- d[c("age", "debt")]
chosen$note[chosen$age > 50] <- "old"
as_rows <- function(v) {
  if (is.matrix(v) != TRUE) v <- as.matrix(v)
  if (is.factor(v) == TRUE || is.factor(v) == T) stop("a factor")
  v
}
a <- as_rows(x)
gaps[1:2, ] <- 0
for (i in 1:nrow(d)) {
  row <- as.numeric(d[i, 2:4])
  sizes[i] <- t(row) %*% solve(cov(m)) %*% row
}
for (i in 1:nrow(d)) d$rank[i] <- i
a <- d[order(-d$income), ]
a <- d[order(d$income, decreasing = TRUE), ]
a <- d[order(d$income), ]
a <- d[order(d$region), ]
measured <- c("income", "debt")
a <- d[, measured]
for (name in measured) d[[name]] <- d[[name]] / 2
a <- as.data.frame(lapply(d[measured], rank))
a <- summary(aov(income ~ status, d))[[1]][["F value"]]
a <- names(list(low = 1, high = 2))
a <- combn(unique(iris$Species), 2, simplify = FALSE)
a <- combn(ncol(x), 2)
plain <- matrix(1:4, 2)
a <- colnames(plain)
rounds <- 10
a <- dim(rounds)
means <- colMeans(m)
a <- names(which.max(means))
a <- colnames(m)[which.min(means)]
a <- colnames(m)[apply(m, 1, which.max)]
a <- colnames(m)[which.max(d$income[1:2])]
a <- rownames(d)[which.max(d$income)]
a <- names(which.max(means > 50))
a <- names(means)[which(means > 50)]
a <- names(x)[which.max(colMeans(x))]
a <- apply(m, 1, max)
a <- m / rowSums(m)
a <- colSums(is.na(d))
a <- d[, !names(d) %in% c("id", "grade")]
a <- d[!is.na(d$income), ]
a <- d[!duplicated(d$grade), ]
a <- d[complete.cases(d), ]
a <- d[complete.cases(d[measured]), ]
a <- d[paste0(c("in"), "come")]
a <- abs(d[c("income", "debt")])
again <- read.csv("loans.csv")
again$region[is.na(again$region)] <- "unknown"
a <- is.null(rownames(as.matrix(d[!is.na(d$age), measured])))
a <- is.null(unlist(lapply(2:3, function(j) which(d[[j]] > 0))))
for (label in unique(d$region)) d[[label]] <- 1
a <- again[c(paste0("V", 1:2), "age")[3]]
parts <- split(again$age, again$status)
a <- is.null(parts$late) || is.null(parts[["late"]]) || is.null(parts[[1]])
again$age[1] <- "hidden"
a <- factor(round(sqrt(again$income)))
kept <- c("income", "debt")
outcome <- "status"
clean <- read.csv("loans.csv")
centres <- colMeans(clean[, kept])
for (name in kept) clean[, name] <- clean[[name]] - centres[name]
a <- table(clean[[outcome]], clean[[kept[1]]] > 0)
a <- clean[c(kept, outcome)]
errors <- matrix(NA, 3, 2, dimnames = list(NULL, kept))
for (k in 1:3) errors[k, "debt"] <- clean$debt[k]
a <- errors[2, "debt"]
weights <- c(income = 1.5, debt = 2.5)
for (name in kept) weights[name] <- sd(clean[[name]])
best <- which.max(weights)
a <- c(weights["debt"], weights[names(best)])
for (name in c("age", "grade")) if (name %in% names(clean)) clean[, name] <- as.numeric(clean[, name])
a <- is.numeric(clean[["debt"]])
a <- clean[setdiff(names(clean), "id")]
clean[is.na(clean$debt), "debt"] <- 0.5
