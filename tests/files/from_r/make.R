# Remakes the files in this folder, from made-up data. tests/record runs it.
library(MASS)
suppressMessages(library(caret))
setwd("tests/files/from_r")
set.seed(1)
rows <- function(n) data.frame(y = gl(3, 1, n, c("p", "q", "r")), a = rnorm(n, 50, 9), b = runif(n, 1, 9), f = gl(2, 1, n, c("u", "v")))
d <- rows(36)
new <- rows(6)

inside <- compiler::cmpfun(function(data, unused) lda(y ~ poly(a, 2) + scale(b) * f, data))
saveRDS(inside(d[1:18, ], stop()), "lda.rds")
saveRDS(qda(d[c("a", "b")], d$y), "qda.rds", version = 2)
saveRDS(list(frame = new, 1:9, day = as.Date("2020-01-01"), m = as.matrix(new[2:3]), text = as.character(1:2), f = inside), "data.rds")

# Without caret's own code, which a train object carries.
fitted <- function(..., trControl = trainControl("none")) {
  fit <- train(..., trControl = trControl)
  posterior <- predict(fit, if (is.null(fit$terms)) new[c("a", "b")] else new, type = "prob")
  for (name in c("modelInfo", "control")) fit[[name]] <- NULL
  if (!is.null(fit$preProcess)) fit$preProcess$knnSummary <- NULL
  list(fit = fit, posterior = unname(as.matrix(posterior)))
}
both <- c("center", "scale")
made <- list(
  lda = fitted(y ~ log(b) + poly(a, 2) + f, d, method = "lda", preProcess = both),
  qda = fitted(y ~ a + b + f, d, method = "qda", preProcess = both),
  matrix = fitted(d[c("a", "b")], d$y, method = "lda", preProcess = "scale"),
  plain = fitted(y ~ ., d, method = "qda"),
  pca = fitted(y ~ a + b, d, method = "lda", preProcess = "pca"),
  qda_pca = fitted(y ~ a + log(b) + f, d, method = "qda", preProcess = "pca", trControl = trainControl("none", preProcOptions = list(pcaComp = 2))),
  matrix_pca = fitted(d[c("a", "b")], d$y, method = "lda", preProcess = c("center", "pca")),
  range = fitted(y ~ a + b, d, method = "lda", preProcess = "range"),
  knn = fitted(y ~ a + b, d, method = "knn", tuneGrid = data.frame(k = 3))
)
objects <- c(lapply(made, `[[`, "fit"), list(new = new, expected = lapply(made, `[[`, "posterior")))
objects$steps <- replace(preProcess(d, "pca"), "knnSummary", NULL)
objects$expected$steps <- predict(objects$steps, new)
save(list = names(objects), file = "caret.RData", envir = list2env(objects), compress = "xz")
