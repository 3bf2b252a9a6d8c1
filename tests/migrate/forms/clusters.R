d <- read.csv("loans.csv", stringsAsFactors = TRUE)
x <- scale(d[c("income", "debt")])
gaps <- dist(x)
tree <- hclust(gaps, method = "ward.D2")
tree
plot(tree, hang = -1)
d$cluster <- cutree(tree, 3)
table(d$cluster, d$status)
a <- cutree(hclust(dist(d[d$age > 40, 2:3], "manhattan")), h = 30)
a <- as.matrix(gaps)[2, 3] + max(tree$height)
set.seed(1)
means <- kmeans(x, 3, nstart = 2)
means
table(means$cluster, d$status)
a <- means$centers[, "debt"]
a <- means$tot.withinss / means$totss
a <- kmeans(d[d$age > 40, 2:3], 2)$cluster
within_groups <- function(variable, groups) {
  total <- 0
  for (level in levels(as.factor(groups[[1]]))) total <- total + var(variable[groups == level, ])
  total
}
for (i in 2:3) print(within_groups(d[i], d["status"]))
a <- d["debt"][1:3, ]
a <- unique(which(x > 1.5, arr.ind = TRUE)[, 1])
a <- which(d[d$age > 40, 2:3] > 60, arr.ind = TRUE)
a <- attr(d$status, "levels")
a <- seq(1:nlevels(d$status))
a <- is.list(d[[2]])
plot(debt ~ income, data = x)
arrows(0, 0, 1, 1, length = 0.1, angle = 20)
pROC::plot.roc(pROC::roc(d$debt > 12, d$income, quiet = TRUE), print.auc = TRUE)
empty <- data.frame(row.names = seq(1, nrow(d)))
for (name in c("income", "debt")) empty[name] <- d[name] / 2
plot(tree)
rect.hclust(tree, k = 3, border = 2:4)
abline(h = 20, lty = 2)
plot(tree, labels = FALSE, col = "blue", cex = 0.6, main = "Ward", sub = "", xlab = "rows")
a <- cutree(tree, 2:4)
a <- cbind(tree$merge, tree$height)
a <- abs(cmdscale(gaps, k = 1))
a <- abs(cmdscale(as.matrix(dist(USArrests[1:6, ]))))
a <- cancor(x, d$age)
a <- caret::findCorrelation(cor(d[c("income", "debt", "age")]), 0.01, names = TRUE)
a <- abbreviate(d$status, 2)
psych::pairs.panels(d[c("income", "debt", "status")], method = "spearman", hist.col = "gray")
fit <- MASS::lda(Species ~ ., iris)
plot(fit, xlim = c(-10, 10), ylim = c(-3, 3))
plot(mda::fda(Species ~ ., iris))
gaps <- dist(iris[1:12, 1:4])
a <- summary(gaps)
set.seed(1)
a <- kmeans(gaps, 2)$cluster
parts <- summary(prcomp(iris[1:4]))
a <- parts$rotation[1, 2] * parts$sdev[1] + parts$x[1, 1]
both <- data.frame(cbind(iris$Species, iris$Petal.Width > 1))
names(both) <- c("species", "wide")
a <- table(both)
a <- pROC::roc(d$debt > 12, d$income, quiet = TRUE, plot = TRUE, print.auc = TRUE)
