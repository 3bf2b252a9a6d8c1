d <- read.csv("loans.csv", stringsAsFactors = TRUE)
x <- scale(d[c("income", "debt")])
set.seed(1)
near <- class::knn(x[-(1:20), ], x[1:20, ], d$status[-(1:20)], k = 4)
table(near, d$status[1:20])
a <- mean(class::knn.cv(x, d$status, 3) == d$status)
line <- lm(debt ~ income + region, d, weights = income)
summary(line)
a <- summary(line)$r.squared
a <- coef(line)[2] + residuals(line)[1] + fitted(line)[1]
predict(line, d[1:3, ], interval = "confidence")
a <- predict(line)
anova(lm(debt ~ income, d), lm(debt ~ income + region, d))
a <- AIC(line) + confint(line, level = 0.9)[2, 1]
by_status <- aov(income ~ status, d)
summary(by_status)
summary.aov(by_status)
both <- manova(cbind(income, debt) ~ status, data = d)
summary(both, test = "Wilks")
a <- summary(both)$stats[1, 2]
summary.aov(both)
t.test(income ~ I(debt > 12), d)
a <- t.test(d$income, d$debt, paired = TRUE)$conf.int[1]
shapiro.test(d$income)
a <- bartlett.test(d$income, d$status)$p.value
bartlett.test(income ~ status, data = d)
var.test(d$income, d$debt)
a <- var.test(income ~ I(debt > 12), d)$parameter
wilcox.test(income ~ I(debt > 12), data = d, exact = FALSE)
a <- kruskal.test(income ~ status, data = d)$p.value
cor.test(d$income, d$debt)
a <- cor.test(d$income, d$debt, method = "spearman")$estimate
chisq.test(table(d$region, d$debt > median(d$debt)))
a <- chisq.test(d$region, d$income > median(d$income))$statistic
odds <- glm(I(debt > 12) ~ income + region, binomial, d, weights = rep(1:2, length.out = nrow(d)))
anova(odds, test = "Chisq")
a <- confint.default(odds)
components <- prcomp(~ income + debt, d, scale. = TRUE)
a <- components$sdev
curve <- pROC::roc(d$region == d$region[1], d$income, quiet = TRUE, direction = "<")
other <- pROC::roc(d$region == d$region[1], d$debt, quiet = TRUE, direction = "<")
a <- pROC::coords(curve, "best")$threshold
a <- pROC::roc.test(curve, other)$p.value
a <- pROC::multiclass.roc(d$status, predict(MASS::lda(x, d$status))$posterior)$auc
folds <- caret::trainControl("cv", 3, sampling = "down")
tuned <- caret::train(status ~ income + debt, d, method = "knn", preProcess = "range", trControl = folds)
caret::confusionMatrix(predict(tuned, d), d$status, mode = "everything")
a <- caret::train(status ~ income + debt, d, method = "lda2", trControl = folds)$bestTune
a <- predict(caret::preProcess(d[c("income", "debt")], c("nzv", "BoxCox")), d[c("income", "debt")])
