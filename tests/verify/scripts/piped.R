library(MASS)
glass <- fgl |> subset(type %in% c("WinF", "WinNF", "Head")) |> droplevels()
fit <- glass |>
  lda(type ~ (RI + Na + Mg)^2 + scale(Al), data = _)
print(with(glass, table(type, predict(fit)$class)))
fits <- lapply(c("moment", "t"), function(m) lda(type ~ Na + Al, glass, method = m))
print(do.call(qda, list(type ~ Na + Al, data = glass))$ldet)
local({
  rows <- glass$Na > 13
  print(lda(factor(type) ~ ., glass[c("type", "Si", "K")], subset = rows, prior = rep(1, 3) / 3)$svd)
})
