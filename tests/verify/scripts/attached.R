rm(list = ls())
require(MASS)
attach(iris)
long <- Sepal.Length > 4.8
cutoff <- 2.2
fit = lda(Species ~ log(Petal.Length) + poly(Sepal.Width, 2), subset = long)
plot(fit)
p = predict(fit, iris)
other = qda(Species ~ Petal.Width + Sepal.Width, subset = Sepal.Width > cutoff)
print(table(p$class, predict(other, iris)$class))
detach(iris)
