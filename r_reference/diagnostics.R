# Independent calculations of the figures in rdiscrim's report, from their textbook definitions.
# x is a numeric matrix and g a factor without empty levels.

within_scatter <- function(x, g) crossprod(residuals(lm(x ~ g)))

box_m <- function(x, g) {
  p <- ncol(x)
  df <- as.vector(table(g)) - 1
  own <- sapply(split(as.data.frame(x), g), function(rows) determinant(cov(rows))$modulus)
  pooled <- c(determinant(within_scatter(x, g) / sum(df))$modulus)
  shrink <- (sum(1 / df) - 1 / sum(df)) * (2 * p^2 + 3 * p - 1) / (6 * (p + 1) * (nlevels(g) - 1))
  statistic <- (1 - shrink) * (sum(df) * pooled - sum(df * own))
  freedom <- p * (p + 1) * (nlevels(g) - 1) / 2
  c(statistic, freedom, pchisq(statistic, freedom, lower.tail = FALSE))
}

# Box's M, its F, the two degrees of freedom, the p-value, and the sign that picks F's formula.
box_f <- function(x, g) {
  p <- ncol(x)
  k <- nlevels(g)
  df <- as.vector(table(g)) - 1
  own <- sapply(split(as.data.frame(x), g), function(rows) determinant(cov(rows))$modulus)
  m <- sum(df) * c(determinant(within_scatter(x, g) / sum(df))$modulus) - sum(df * own)
  c1 <- (sum(1 / df) - 1 / sum(df)) * (2 * p^2 + 3 * p - 1) / (6 * (p + 1) * (k - 1))
  c2 <- (sum(1 / df^2) - 1 / sum(df)^2) * (p - 1) * (p + 2) / (6 * (k - 1))
  df1 <- p * (p + 1) * (k - 1) / 2
  df2 <- (df1 + 2) / abs(c2 - c1^2)
  if (c2 > c1^2) {
    f <- m * (1 - c1 - df1 / df2) / df1
    tail <- pf(f, df1, df2, lower.tail = FALSE)
  } else {
    share <- m * (1 - c1 + 2 / df2) / df2
    f <- df2 * share / (df1 * (1 - share))
    tail <- pbeta(share, df1 / 2, df2 / 2, lower.tail = FALSE)
  }
  c(m, f, df1, df2, tail, sign(c2 - c1^2))
}

# T², its F, the two degrees of freedom and the p-value, for two samples or for one against mu.
hotelling <- function(a, b = NULL, mu = NULL) {
  df <- nrow(a) - 1 + if (is.null(b)) 0 else nrow(b) - 1
  t2 <- if (is.null(b)) {
    nrow(a) * mahalanobis(colMeans(a), mu, cov(a))
  } else {
    pooled <- ((nrow(a) - 1) * cov(a) + (nrow(b) - 1) * cov(b)) / df
    mahalanobis(colMeans(a), colMeans(b), pooled) / (1 / nrow(a) + 1 / nrow(b))
  }
  p <- ncol(a)
  f <- t2 * (df - p + 1) / (df * p)
  c(t2, f, p, df - p + 1, pf(f, p, df - p + 1, lower.tail = FALSE))
}

# Bartlett's chi-square and Rao's F for the canonical correlations from the j-th on.
sequential_wilks <- function(correlations, n, p, groups) {
  t(sapply(seq_along(correlations), function(j) {
    lambda <- prod(1 - correlations[j:length(correlations)]^2)
    a <- p - j + 1
    b <- groups - j
    m <- n - 1 - (p + groups) / 2
    root <- if (a^2 + b^2 > 5) sqrt((a^2 * b^2 - 4) / (a^2 + b^2 - 5)) else 1
    df2 <- m * root - a * b / 2 + 1
    f <- (lambda^(-1 / root) - 1) * df2 / (a * b)
    chisq <- -m * log(lambda)
    c(lambda, chisq, a * b, pchisq(chisq, a * b, lower.tail = FALSE), f, df2, pf(f, a * b, df2, lower.tail = FALSE))
  }))
}

lda_report <- function(x, g, prior) {
  fit <- MASS::lda(x, g, prior)
  pooled <- within_scatter(x, g) / (nrow(x) - nlevels(g))
  scores <- predict(fit, x)$x
  correlations <- cancor(x, model.matrix(~g)[, -1])$cor
  eigenvalues <- correlations^2 / (1 - correlations^2)
  slopes <- solve(pooled, t(fit$means))
  confusion <- function(found) {
    unclass(table(g, factor(max.col(found$posterior, "first"), seq_len(nlevels(g)))))
  }
  lapply(list(
    f_tests = t(apply(x, 2, function(column) {
      table <- anova(lm(column ~ g))
      c(table$`Sum Sq`[2] / sum(table$`Sum Sq`), table$`F value`[1], table$Df, table$`Pr(>F)`[1])
    })),
    eigenvalues = cbind(eigenvalues, prop.table(eigenvalues), cumsum(prop.table(eigenvalues)), correlations),
    wilks = sequential_wilks(correlations, nrow(x), ncol(x), nlevels(g)),
    coefficients = rbind(fit$scaling, predict(fit, rep(0, ncol(x)))$x),
    standardized = fit$scaling * sqrt(diag(pooled)),
    structure = cor(residuals(lm(x ~ g)), as.matrix(residuals(lm(scores ~ g)))),
    centroids = rowsum(scores, g) / as.vector(table(g)),
    classification_functions = rbind(slopes, log(prior) - colSums(slopes * t(fit$means)) / 2),
    resubstitution = confusion(predict(fit, x)),
    leave_one_out = confusion(MASS::lda(x, g, prior, CV = TRUE))
  ), unname)
}
