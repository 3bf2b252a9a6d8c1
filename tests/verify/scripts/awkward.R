library(MASS)
for (k in 1:2) {
  f <- lda(am ~ wt + mpg, mtcars)
  p <- predict(f, mtcars)
  f <- qda(mtcars[c("wt", "mpg")], mtcars$am)
  p <- predict(f)
  f$note <- "a package's own field"
  p <- predict(f)
}
detach("package:MASS", unload = TRUE)
library(MASS)
print(lda(iris[, 5] ~ iris[, 1] + iris[[2]])$svd)
found <- parallel::mclapply(1:4, function(i) {
  predict(lda(Species ~ ., iris[-(1:(10 * i)), ]), iris)$x[1]
}, mc.cores = 2)
print(unlist(found))
