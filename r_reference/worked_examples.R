# The worked examples in R; `rdiscrim demo` is their Python twin. Run it from this folder.
library(MASS)
source("discriminiant.R")
source("distinguish.R")

# Bankruptcy: the textbook rules, then lda.
firms <- read.csv("../data/bankruptcy.csv")
X1 <- firms[1:17, 1:4]
X2 <- firms[18:38, 1:4]
unknown <- firms[39:46, 1:4]
truth <- firms$class[1:38]
which(discriminiant.distance(X1, X2) != truth)
which(discriminiant.distance(X1, X2, var.equal = TRUE) != truth)
which(discriminiant.bayes(X1, X2, rate = 21 / 17) != truth)
which(discriminiant.bayes(X1, X2, rate = 21 / 17, var.equal = TRUE) != truth)
which(discriminiant.fisher(X1, X2) != truth)
discriminiant.distance(X1, X2, unknown)
discriminiant.bayes(X1, X2, rate = 21 / 17, TstX = unknown, var.equal = TRUE)
discriminiant.fisher(X1, X2, unknown)

known <- firms[1:38, ]
fit <- lda(class ~ ., data = known, prior = c(17, 21) / 38)
fit
table(truth, predicted = predict(fit)$class)

# Smarket: train before 2005, test on 2005.
Smarket <- read.csv("../data/smarket.csv", stringsAsFactors = TRUE)
fit <- lda(Direction ~ Lag1 + Lag2, data = Smarket, subset = Year < 2005)
fit
mean(predict(fit, Smarket)$class == Smarket$Direction)
test <- subset(Smarket, Year == 2005)
table(predicted = predict(fit, test)$class, truth = test$Direction)
quadratic <- qda(Direction ~ Lag1 + Lag2, data = Smarket, subset = Year < 2005)
table(predicted = predict(quadratic, test)$class, truth = test$Direction)

# Two points at the same Mahalanobis distance from the origin.
points <- rbind(c(0, 2), c(0, -2), c(-4, 0), c(4, 0))
sqrt(mahalanobis(rbind(c(4, 0), c(0, 2)), c(0, 0), cov(points)))

# iris: a seeded split, and the rules for several groups.
set.seed(1)
train <- sample(1:150, 75)
fit <- lda(Species ~ ., data = iris, subset = train)
mean(predict(fit, iris[-train, ])$class == iris$Species[-train])
runif(1)
which(distinguish.distance(iris[, 1:4], iris$Species) != as.integer(iris$Species))
which(distinguish.bayes(iris[, 1:4], iris$Species) != as.integer(iris$Species))
