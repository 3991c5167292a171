test_that("scalar checks return the type that C++ expects", {
  expect_identical(check_flag(c(named = TRUE)), TRUE)
  expect_identical(check_string(c(named = "a")), "a")
  expect_identical(check_count(3), 3L)
  expect_identical(check_count(0, min = 0), 0L)
  expect_identical(check_number(2L, above = 1), 2)
})

test_that("scalar checks refuse rather than coerce", {
  refused <- function(code) expect_error(code, class = "gyre_error_input")
  for (x in list(NULL, NA, 1, "TRUE", c(TRUE, TRUE))) refused(check_flag(x))
  for (x in list(NA_character_, "", 1, letters)) refused(check_string(x))
  for (x in list(0, 1.5, 2^31, NA_real_, TRUE, "1")) refused(check_count(x))
  for (x in list(0, NaN, Inf, 1:2, factor(1))) refused(check_number(x, 0))
})

test_that("a choice is matched whole, and defaults to the first", {
  choices <- c("mean", "max")
  expect_identical(check_choice(choices, choices), "mean")
  expect_identical(check_choice("max", choices), "max")
  expect_error(check_choice("me", choices), class = "gyre_error_input")
})

test_that("ids are whole numbers below the size", {
  expect_identical(check_ids(matrix(c(0, 1, 2, 3), 2), 4), 0:3)
  for (id in c(-1, 0.5, 4, NA, Inf)) {
    expect_error(check_ids(c(0, id), 4), class = "gyre_error_input")
  }
})

test_that("errors name the caller, the argument and the element", {
  run <- function(ids = 0, size = 4, ...) {
    check_ids(ids, size)
    check_names(list(...), c("hidden_size", "rotary_base"), "field")
  }
  expect_snapshot(error = TRUE, {
    run(ids = rbind(0:2, c(1, 2, 7)))
    run(ids = "{stop()}")
    run(base = 1)
    run(hidden_size = 1, hidden_size = 2)
    run(0, 4, 1)
  })
})
