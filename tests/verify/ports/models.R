library(MASS)
cars <- data.frame(weight = c(2.6, 2.9, 2.3, 3.2, 3.4, 3.5, 3.6, 3.1, 4.1, 3.7, 3.8, 5.2),
                   power = c(110, 95, 93, 105, 175, 105, 145, 162, 180, 230, 150, 205))
size <- factor(rep(c("small", "medium", "large"), each = 4), c("small", "medium", "large"))
fit <- lda(cars, size, prior = c(0.5, 0.3, 0.2))
class <- predict(fit)$class
fit <- qda(cars, size)
class <- predict(fit)$class
cv <- lda(cars, size, CV = TRUE)
scores <- list(fitted = mean(class == size), left.out = mean(cv$class == size))
plot(cars, col = no.such.colours)
