library(testthat)
d <- readRDS("iris.rds")
fit <- MASS::lda(Species ~ ., d)
saveRDS(fit, "fit.rds")
saveRDS(d$Petal.Width, "width.rds")
a <- readRDS("width.rds")
test_that("the fit holds", {
  expect_true(fit$N == 150)
  expect_gt(mean(a), 1)
  expect_length(a, 150)
  expect_error(stop("no rows"), "rows")
})
save(d, fit, a, file = "work.RData")
load("iris.RData")
mean(flowers$Petal.Width) + sum(weights)
few <- tryCatch(MASS::qda(Species ~ ., d[c(1:3, 51:150), ]), error = function(e) {
  message("no qda: ", conditionMessage(e))
  return(NULL)
})
is.null(few)
checked_share <- function(x) {
  if (any(x < 0)) stop("negative")
  x[1] / sum(x)
}
shares <- numeric(2)
for (k in 1:2) shares[k] <- tryCatch(checked_share(a - k + 1), error = function(e) NA)
scored <- cbind(d, predict(fit, d))
mean(scored$x.LD1)
axes <- eigen(cor(d[1:2]))$values + eigen(cov(d[1:2]))$values
