test_that("special tokens go around each text, and the index leads back", {
  first <- list(ids = c(10L, 11L, 12L), lengths = c(2L, 0L, 1L))
  expect_identical(add_special_tokens(case_tokenizer(), first), list(
    ids = c(2L, 10L, 11L, 3L, 2L, 3L, 2L, 12L, 3L),
    type_ids = integer(9),
    lengths = c(4L, 2L, 3L),
    index = c(NA, 1L, 2L, NA, NA, NA, NA, 3L, NA)
  ))
})

test_that("a pair's index counts on through the second texts", {
  first <- list(ids = 10L, lengths = c(1, 0))
  second <- list(ids = c(20L, 21L, 22L), lengths = c(1, 2))
  expect_identical(add_special_tokens(case_tokenizer(), first, second), list(
    ids = c(2L, 10L, 3L, 20L, 3L, 2L, 3L, 21L, 22L, 3L),
    type_ids = c(0L, 0L, 0L, 1L, 1L, 0L, 0L, 1L, 1L, 1L),
    lengths = c(5L, 5L),
    index = c(NA, 1L, NA, 2L, NA, NA, NA, 3L, 4L, NA)
  ))
})

test_that("special tokens are counted", {
  expect_identical(special_token_count(case_tokenizer()), 2L)
  expect_identical(special_token_count(case_tokenizer(), pair = TRUE), 3L)
  bare <- case_tokenizer("no optional stages")
  expect_identical(special_token_count(bare), 0L)
})
