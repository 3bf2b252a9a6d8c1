# The textbook's rules for K groups, written from their mathematics in plain R.
# They need the helpers in discriminiant.R. The smallest score wins, and the first group wins a tie.
# A TrnG that is not a factor holds the second group's rows.

least_score <- function(TrnX, TrnG, TstX, var.equal, penalty) {
  x <- as.matrix(TrnX)
  if (!is.factor(TrnG)) {
    second <- as.matrix(TrnG)
    TrnG <- factor(rep(1:2, c(nrow(x), nrow(second))))
    x <- rbind(x, second)
  }
  rows <- rows_to_classify(TstX, x)
  scores <- vapply(seq_len(nlevels(TrnG)), function(k) {
    group <- x[as.integer(TrnG) == k, , drop = FALSE]
    spread <- cov(if (var.equal) x else group)
    mahalanobis(rows, colMeans(group), spread) + penalty(k, spread)
  }, numeric(nrow(rows)))
  stopifnot(!anyNA(scores))
  as_blong(apply(matrix(scores, nrow(rows)), 1, which.min))
}

distinguish.distance <- function(TrnX, TrnG, TstX = NULL, var.equal = FALSE) {
  least_score(TrnX, TrnG, TstX, var.equal, function(k, spread) 0)
}

# Most printed copies subtract the log-determinant. The Bayes rule adds it, as here.
distinguish.bayes <- function(TrnX, TrnG, p = rep(1, max(2, nlevels(TrnG))), TstX = NULL,
                              var.equal = FALSE) {
  least_score(TrnX, TrnG, TstX, var.equal, function(k, spread) {
    -2 * log(p[k]) + if (var.equal) 0 else log(det(spread))
  })
}

# The distance rule with its distances, in the shapes that mvstats gives them.
discrim.dist <- function(X, G, newX = NULL, var.equal = FALSE) {
  x <- as.matrix(X)
  rows <- rows_to_classify(newX, x)
  distances <- do.call(rbind, lapply(levels(G), function(level) {
    group <- x[G == level, , drop = FALSE]
    unname(mahalanobis(rows, colMeans(group), cov(if (var.equal) x else group)))
  }))
  nearest <- apply(distances, 2, which.min)
  if (is.null(newX)) return(data.frame(G, D = t(distances), newG = nearest))
  list(Dist = distances, newG = rbind(newG = setNames(nearest, seq_along(nearest))))
}
