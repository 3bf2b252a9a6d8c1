library(MASS)
library(caret)
source("discriminiant.R")
d <- read.csv("loans.csv", stringsAsFactors = TRUE)
a <- lda(d[, 6] ~ d[, 2] + d[, 3])
a <- lda(d$status ~ d$income + d$debt)
a <- lda(d$status ~ income, d[c("income", "debt")])
m <- as.matrix(d[2:3])
g <- d$status
a <- lda(g ~ m)
a <- lda(status ~ income, d, subset = -(1:5))
fit <- lda(status ~ income + debt, d)
a <- fit$lev
a <- update(fit, . ~ . - debt)
p <- predict(fit, list(income = 50, debt = 10))
a <- names(p)
ldahist(d$income, d$status)
a <- confusionMatrix(predict(fit)$class, d$status)$byClass
set.seed(1)
a <- createDataPartition(d$status, p = 0.8, list = FALSE)
a <- createFolds(d$status, 3, list = FALSE)
a <- train(status ~ income, d, method = "lda", trControl = trainControl("none"))$finalModel$prior
blong <- discriminiant.distance(m[g == "good", ], m[g == "bad", ])
a <- ncol(blong)
source("distinguish.R")
a <- discrim.dist(d[2:3], d$status, d[1:2, 2:3])
a <- lda(d[, 6] ~ ., d[, 2:3])
x <- d[c("income", "debt")]
a <- summary(manova(as.matrix(x) ~ status, d))
a <- anova(lm(x[, 1] ~ d$status))
a <- anova(lm(x$debt ~ d$status))
a <- summary.manova(manova(cbind(income, debt) ~ status, d), test = "Wilks")
a <- predict(lda(status ~ income, d), data = d, interval = "confidence")
a <- attributes(class::knn(x, x, d$status, 3, prob = TRUE))$prob
fit <- lda(status ~ income + debt, d)
a <- fit[1:3]
p <- predict(fit)
a <- p[[1]]
a <- with(p, table(class))
a <- apply(x, 2, shapiro.test)
a <- tapply(d$age, d$status, range)
parts <- list(1, "a", 2:3)
a <- parts[2:3]
a <- list(b = 1, c = 2)[c("c", "b")]
a <- list()
for (k in 1:2) a <- c(a, list(x * k))
a <- mapply(function(name, k) x[[name]] * k, names(x), 1:2, SIMPLIFY = FALSE)
a <- as.data.frame(cbind(p$posterior, as.character(p$class)))
a <- data.frame(list(income = 50, debt = 5))
a <- gsub("good", 1, d$status)
a <- norm(as.matrix(d$age, ncol = 1), type = "2") + pf(2, 1, 3, ncp = 0, log.p = FALSE)
kind <- d$status
a <- lda(kind ~ ., as.data.frame(scale(x)))
a <- lda(kind ~ income, as.data.frame(scale(x)))
a <- fit[["means"]]
names(fit)
attributes(fit)
summary(qda(status ~ income + region, d, prior = rep(1, 3) / 3))
summary(lda(d[2:3], d$status, CV = TRUE))
summary(predict(fit))
components <- princomp(d[2:4])
summary(components, loadings = TRUE)
loadings(components)
a <- predict(components, d[1:3, 4:2])
