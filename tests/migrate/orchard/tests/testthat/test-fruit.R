test_that("scores are centred", {
  expect_equal(standardise(c(1, 2, 3, NA)), c(-1, 0, 1, NA))
})

test_that("a half is 50", expect_equal(percent(0.5), 50))
