test_that("errors name the argument and the mend", {
  x <- matrix(1, 3, 4)
  expect_snapshot(error = TRUE, {
    rope(1:5)
    rope(1)
    rope(x, rotary_dim = 3)
    rope(x, rotary_dim = 6)
    rope(x, positions = 1:2)
    rope(x, positions = c(0, NA, 2))
    rope(x, layout = "split")
    rope(x, along = 2)
    rope(array(1, c(2, 3, 4)))
    rope_matrix(3, 1)
  })
})

test_that("bad options are refused", {
  x <- matrix(1, 4, 4)
  for (value in list(0, -2, NA, Inf, "2", c(2, 2))) {
    expect_bad_input(rope(x, base = value), "`base`")
    expect_bad_input(rope(x, rotary_dim = value), "`rotary_dim`")
    expect_bad_input(rope(x, along = value), "`along`")
    expect_bad_input(rope_matrix(value, 1), "`d`")
  }
  for (value in list(numeric(), NA, NaN, -Inf, "1", factor(1), diag(2))) {
    expect_bad_input(rope(x, value), "`positions`")
    expect_bad_input(rope_matrix(4, value), "`position`")
  }
})
