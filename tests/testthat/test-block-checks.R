test_that("features must be finite numbers", {
  expect_snapshot(error = TRUE, {
    rope(rbind(1:2, c(NA, 4L)))
    rope(c(1, Inf))
    rope(data.frame(a = 1, b = 2))
    rope(numeric())
  })
  for (x in list(NULL, c("1", "2"), c(TRUE, FALSE), factor(1:2), c(1i, 2))) {
    expect_bad_input(rope(x), "`x` must be numeric")
  }
})

test_that("the first value that is not finite is named, wherever it is", {
  size <- 2^19 + 11
  for (index in c(1:9, 2^18 + 0:1, size - 0:3)) {
    x <- numeric(size)
    x[c(index, size)] <- c(NA, NaN, Inf, -Inf)[[index %% 4 + 1]]
    expect_bad_input(feature_map(x), sprintf("x\\[%d\\]", index))
  }
})

test_that("the largest and smallest doubles count as finite", {
  x <- rep(c(.Machine$double.xmax, 5e-324), 20)
  expect_identical(feature_map(x, "identity"), x)
})
