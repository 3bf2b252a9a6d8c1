library(MASS)
library(ROCR)
d <- read.csv("iris.csv", stringsAsFactors = TRUE)
d$status <- factor(ifelse(d$Species == "virginica", "yes", "no"))
fit <- lda(status ~ Sepal.Length + Sepal.Width, d)
found <- prediction(predict(fit)$posterior[, 2], d$status, label.ordering = levels(d$status))
found
curve <- performance(found, "tpr", "fpr")
curve
plot(curve, main = "ROC", col = "red", lwd = 2)
plot(performance(found, measure = "prec", x.measure = "rec"), add = TRUE)
plot(curve, colorize = TRUE, lwd = 3)
area <- as.numeric(performance(found, "auc")@y.values)
right <- performance(found, "acc")
plot(right)
cutoff <- slot(right, "x.values")[[1]][which.max(right@y.values[[1]])]
m <- lm(mpg ~ factor(cyl) * wt, mtcars)
car::Anova(m)
a <- car::Anova(m, type = 3, white.adjust = TRUE)[["Pr(>F)"]]
a <- car::leveneTest(d[[2]], d$status, center = mean)
