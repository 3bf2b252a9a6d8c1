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
near <- class::knn.cv(d[1:2], d$Species, k = 5, prob = TRUE)
writeLines(paste(near, attr(near, "prob")), "votes.txt")
z <- colMeans(d[c("Petal.Width", "Sepal.Width")])
drop(t(z) %*% solve(cov(d[c("Petal.Width", "Sepal.Width")])) %*% z)
levels(cut(a, c(0, 1, Inf)))
levels(cut(a, c(-Inf, 1, Inf)))
substr(paste(d$Species), nchar(paste(d$Species)) - 2, 9)
knitr::kable(data.frame(判别 = c("健康", "患病"), n = 1:2))
halved <- function(x, tell) if (tell > 0) cat("half is", x / 2, "\n") else x / 2
halved(3, nrow(d))
halved(3, -nrow(d))
writexl::write_xlsx(data.frame(text = c("=1+1", "007", NA), n = c(1.5, NA, 3), ok = c(TRUE, FALSE, NA)), "cells.xlsx")
openxlsx::write.xlsx(list(first = iris[1:3, ], last = iris[149:150, ]), "sheets.xlsx", rowNames = TRUE)
began <- Sys.time()
note <- function(..., level = "INFO") cat(format(Sys.time(), "%Y"), level, ..., "\n")
note("read", nrow(d), "rows")
note(a[1:2], level = "WARN")
nchar(paste(began, "began")) > 20
nchar(as.character(began)) > nchar(strftime(began, "%F"))
took <- Sys.time() - began
round(took, 1)
cat(as.numeric(difftime(Sys.time(), began, units = "mins"), units = "secs"), took, "\n")
centre <- function(x, how = c("mean", "median")) {
  how <- match.arg(how)
  cat(deparse(substitute(x)), how, if (how == "mean") mean(x) else median(x), "\n")
}
centre(d$Petal.Width)
centre(d$Sepal.Width, "med")
stopifnot(all.equal(sum(shares[1], 1), shares[1] + 1))
isTRUE(all.equal(d$Petal.Width, d$Petal.Width + 0.01, tolerance = 0.1))
none <- data.frame(id = as.character(), score = as.numeric())
summary(glm(Species == "virginica" ~ Sepal.Width, binomial, d))$aic
counts <- table(truth = d$Species, guess = predict(fit)$class)
sink("report.txt")
cat("Rows", nrow(d), "\n")
fit
counts
fit$means
fit$prior
summary(d$Petal.Width)
print(head(d), row.names = FALSE)
tail(d)
sink()
for (k in 1:2) cat(glue::glue("row {k}: {d$Species[k]}"), "\n")
wide <- stringr::str_glue("{d$Petal.Width[d$Petal.Width > 2.4]} cm")
either <- if (nrow(d) > 200) MASS::qda(Species ~ ., d) else fit
round(dist(either$means), 2)
as.numeric(diff(range(as.Date("2024-01-01") + c(3, 40))))
as.data.frame(counts, responseName = "n")
large <- Filter(function(part) nrow(part) > 10, split(d, d$Species))
