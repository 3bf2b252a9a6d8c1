# The textbook's two-group rules, written from their mathematics in plain R.
# Each returns a one-row matrix "blong" of 1s and 2s. Without TstX, the training rows are classified.

as_blong <- function(codes) {
  matrix(as.numeric(codes), nrow = 1, dimnames = list("blong", seq_along(codes)))
}

rows_to_classify <- function(TstX, training) {
  if (is.null(TstX)) training else if (is.null(dim(TstX))) rbind(TstX) else as.matrix(TstX)
}

# How much nearer each row is to group 1 than to group 2, and the log ratio of the determinants.
two_group_lead <- function(TrnX1, TrnX2, TstX, var.equal) {
  groups <- list(as.matrix(TrnX1), as.matrix(TrnX2))
  stacked <- do.call(rbind, groups)
  rows <- rows_to_classify(TstX, stacked)
  spreads <- lapply(groups, function(group) cov(if (var.equal) stacked else group))
  squares <- Map(function(group, spread) mahalanobis(rows, colMeans(group), spread), groups, spreads)
  lead <- squares[[2]] - squares[[1]]
  stopifnot(!anyNA(lead))
  list(lead = lead, log_ratio = if (var.equal) 0 else log(det(spreads[[1]]) / det(spreads[[2]])))
}

discriminiant.distance <- function(TrnX1, TrnX2, TstX = NULL, var.equal = FALSE) {
  as_blong(2 - (two_group_lead(TrnX1, TrnX2, TstX, var.equal)$lead > 0))
}

discriminiant.bayes <- function(TrnX1, TrnX2, rate = 1, TstX = NULL, var.equal = FALSE) {
  stopifnot(length(rate) == 1, rate >= 0)
  found <- two_group_lead(TrnX1, TrnX2, TstX, var.equal)
  as_blong(2 - (found$lead > 2 * log(rate) + found$log_ratio))
}

discriminiant.fisher <- function(TrnX1, TrnX2, TstX = NULL) {
  groups <- list(as.matrix(TrnX1), as.matrix(TrnX2))
  stacked <- do.call(rbind, groups)
  residuals <- do.call(rbind, lapply(groups, scale, scale = FALSE))
  direction <- solve(crossprod(residuals), colMeans(groups[[2]]) - colMeans(groups[[1]]))
  score <- sweep(rows_to_classify(TstX, stacked), 2, colMeans(stacked)) %*% direction
  stopifnot(!anyNA(score))
  as_blong(ifelse(score <= 0, 1, 2))
}
