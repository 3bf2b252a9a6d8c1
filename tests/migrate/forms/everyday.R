library(dplyr)
d <- read.csv("loans.csv", stringsAsFactors = TRUE)
fit <- MASS::lda(status ~ income + debt, d)
# Logs and tables
if (!dir.exists("results")) dir.create("results")
cat("rows:", nrow(d), "\n", file = "results/log.txt")
for (k in 1:2) cat(k, fit$prior[k], "\n", file = "results/log.txt", append = TRUE)
write.table(fit$means, "results/log.txt", append = TRUE, col.names = FALSE)
write.table(fit$means, "results/means.txt", sep = "\t", col.names = NA)
write.csv(data.frame(类别 = c("正常", "逾期")), "results/classes.csv", fileEncoding = "GBK")
x <- as.matrix(d[c("income", "debt")])
within <- matrix(0, 2, 2)
for (g in levels(d$status)) within <- within + (sum(d$status == g) - 1) * cov(x[d$status == g, ])
write.csv(within, "results/within.csv")
old <- d[d$age > 40, ]
write.csv(cbind(old$age, old$debt), "results/old.csv")
# What a later job needs, in one file
saveRDS(list(fit = fit, centre = colMeans(x), spread = cov(x), cut = 0.5), "model.rds")
model <- readRDS("model.rds")
a <- predict(model$fit, d)$posterior[, 1] > model$cut
a <- mahalanobis(x, model$centre, model$spread)
both <- list(rows = d, model = model)
saveRDS(both, "both.rds")
both <- readRDS("both.rds")
a <- mean(both$rows$income) + both$model$cut
# Classes
counts <- caret::confusionMatrix(predict(MASS::lda(Species ~ ., iris))$class, iris$Species)
a <- counts$byClass[, "Sensitivity"]
a <- sapply(unique(d$status), function(g) mean(d$income[d$status == g]))
a <- sapply(split(d$income, list(d$status, d$region)), length)
a <- rowsum(d$income, d$region)
a <- as.data.frame(lapply(old[c("income", "debt")], sqrt))
a <- as.data.frame(lapply(split(d[c("income", "debt")], d$status), colMeans))
a <- outer(rowSums(old[1:2, 2:3]), 1:2)
a <- apply(d[c("region", "status")], 1, paste, collapse = "/")
a <- d$age[1] > 30 && !is.na(d$debt[1])
a <- pmax(d$income, d$debt, 50)
a <- duplicated(d$age, fromLast = TRUE)
# Pipelines
a <- mutate(d, ratio = debt / income, .after = debt)
a <- mutate(d, total = rowSums(across(c(income, debt))))
a <- bind_rows(all = d, old = old, .id = "sample")
a <- purrr::map_dfr(split(d, d$status), ~ data.frame(n = nrow(.x)), .id = "status")
