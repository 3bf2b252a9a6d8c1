TRAITS = c("mass", "sugar", "firmness")

#' Centre and scale.
#'
#' @param x numbers, which may be missing
#' @return z-scores
standardise = function(x) (x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)

tidy = function(d) {
  d$mass = log(d$mass)
  d$sugar = standardise(d$sugar)
  na.omit(d)
}

percent = function(share, digits = 1) round(100 * share, digits)

spread = function(x) max(x) - min(x)
