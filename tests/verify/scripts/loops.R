library(MASS)
set.seed(3)
score <- function(model, train) {
  fit <- model(Species ~ ., iris, subset = train)
  mean(predict(fit, iris[-train, ])$class == iris$Species[-train])
}
for (i in 1:12) {
  print(score(lda, sample(150, 90, replace = TRUE)))
}
print(sapply(1:3, function(i) score(qda, -sample(150, 30))))
print(runif(1))
