d <- read.csv("loans.csv", stringsAsFactors = TRUE)
x <- d[c("income", "debt")]
set.seed(1)
flexible <- mda::fda(status ~ income + debt, d, degree = 2)
a <- flexible$percent.explained
table(predict(flexible, d), d$status)
mixture <- mda::mda(status ~ income + debt, data = d, subclasses = 2)
mixture
a <- predict(mixture, d, "posterior")[1:3, ]
a <- mixture$confusion
bayes <- klaR::NaiveBayes(status ~ income + region, d, usekernel = FALSE, fL = 1)
klaR::errormatrix(d$status, predict(bayes, d)$class)
chosen <- klaR::greedy.wilks(Species ~ ., iris, niveau = 0.5)
a <- MASS::lda(chosen$formula, iris)$svd
stepped <- klaR::stepclass(x, d$status, "lda", fold = 3, output = FALSE)
a <- stepped$model
kernels <- klaR::NaiveBayes(x, d$status, usekernel = TRUE)
partial <- caret::plsda(x, d$status, ncomp = 2)
a <- predict(partial, x)
markers <- adegenet::dapc(x, d$status, n.pca = 2, n.da = 1)
a <- mean(markers$assign == d$status)
a <- predict(markers, x)$posterior
a <- caret::train(x, d$status, "nb", trControl = caret::trainControl("cv", 2))$results
a <- caret::train(x, d$status, "mda", tuneLength = 1, trControl = caret::trainControl("cv", 2))$results
a <- caret::train(x, d$status, "pls", trControl = caret::trainControl("cv", 2))$results
