library(MASS)
library(dplyr)
library(ggplot2)
library(pROC)
d <- read.csv("loans.csv")
# Axes that are turned round
fit <- lda(status ~ income + debt, d)
fit$scaling[, 1] <- -fit$scaling[, 1]
found <- na.exclude(predict(fit))
components <- prcomp(d[2:4], scale. = TRUE)
components$rotation <- -components$rotation
components$x <- -components$x
head(components$x)
# Tables
scores <- data.frame(found$x, row.names = d$id)
both <- merge(scores, d, by.x = "row.names", by.y = "id")
both$angle <- atan2(both$LD2, both$LD1)
merge(scores, scores, by = 0)
data.frame(found$x, found$class) %>% select(first = 1, class = 3)
for (part in group_split(d, region)) print(lda(status ~ income, part)$means)
d %>% group_by(region, grade) %>% group_split() %>% length()
knitr::kable(round(fit$prior, 3), caption = "Priors", align = "c")
knitr::kable(fit$means, digits = 2, align = c("c", "l"), col.names = c("A", "B"))
knitr::kable(head(d), "markdown", row.names = TRUE)
kmeans(d[2:3], centers = d[c(1, 5, 9), 2:3])$size
# Figures
plot(d$income, d$debt)
abline(c(37, -0.5))
income <- roc(d$status == "good", d$income, quiet = TRUE, plot = TRUE, legacy.axes = TRUE)
debt <- roc(d$status == "good", d$debt, quiet = TRUE)
plot(debt, add = TRUE, col = "red", print.auc = TRUE, print.auc.y = 0.4)
lines(debt, lty = 2)
legend("bottomright", c("income", "debt"), col = c("black", "red"), lwd = 2)
plot(income, auc.polygon = TRUE, max.auc.polygon = TRUE, auc.polygon.col = "skyblue",
     grid = c(0.1, 0.2), grid.col = c("green", "red"), print.thres = TRUE, identity = FALSE)
blue <- "steelblue"
large <- 3
ggplot(d, aes(income, debt, label = id)) + geom_point(colour = blue, alpha = large / 4) + geom_text(size = large)
ggplot(d, aes(income, debt)) + geom_point(col = d$grade) + theme(axis.text.x = element_text(vjust = 0.3))
ggplot(d, aes(status)) + geom_bar(fill = 2) + geom_text(aes(label = after_stat(count)), stat = "count")
# Files that are stacked in a loop, and what R holds as integers
stacked <- read.csv("loans.csv")
for (file in c("loans.csv", "loans.csv")) {
  more <- read.csv(file)
  stacked <- rbind(stacked, more)
}
mean(stacked$income)
d$twice <- d$age * 2
str(cbind(d, found$x))
str(rbind(d, d))
summary(manova(found$x ~ status, data = d))
anova(lm(income ~ status, d))$F[1]
weighed <- function(weights) if (weights[1] < 1) weights / sum(weights) else cat("no")
score <- as.matrix(d[2:3]) %*% weighed(c(0.4, 0.6))
head(data.frame(d[2:3], score))
# What MASS and stats draw of a result
ldahist(found$x[, 1], d$status, nbins = 10, col = "grey")
plot(lda(I(status == "good") ~ income + debt, d))
d$kind <- paste(d$status, d$age > 45)
six <- lda(kind ~ income + debt + age, d)
plot(six, col = as.numeric(factor(d$kind)))
biplot(components, scale = 0, cex = 0.6)
biplot(princomp(d[2:4]), choices = 2:3)
tree <- hclust(dist(d[1:20, 2:3]))
plot(tree, hang = -1)
plot(tree, labels = FALSE)
ldahist(found$x[, 1], d$status, type = "both")
plot(fit, dimen = 1, type = "density")
# A table that gains columns between a fit and its uses
d$guess <- predict(fit)$class
d[, "LD1"] <- predict(fit)$x[, 1]
e <- d[c("income", "debt", "status")]
dotted <- qda(status ~ ., e)
e$guess <- predict(dotted)$class
e <- cbind(e, predict(dotted)$posterior)
head(predict(dotted)$class)
merge(components$x, d[1:3, 1:2], by = "row.names")
knitr::kable(kmeans(d[2:3], d[1:2, 2:3])$centers)
# A vector that may stay NULL, and a list that grows
rich <- c()
rows <- list()
for (i in 1:nrow(d)) {
  if (d$income[i] > 75) rich <- c(rich, d$age[i])
  rows[[length(rows) + 1]] <- d$age[i]
}
data.frame(age = sort(rich))
rich * 2
ggplot(both, aes(LD1, LD2, colour = status)) + geom_point()
actual <- d$status
guessed <- d$guess
counts <- reshape2::melt(table(actual, guessed))
ggplot(counts, aes(actual, guessed, fill = value)) + geom_tile()
