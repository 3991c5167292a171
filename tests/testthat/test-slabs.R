test_that("a result is filled slab by slab, and never copied", {
  skip_if_not(capabilities("profmem"))
  text <- rep(c("a", NA), 1e4)
  log <- withr::local_tempfile()
  utils::Rprofmem(log, threshold = 8 * 50 * length(text))
  x <- slab_matrix(
    "Test", text, 50, \(rows, ...) rows, NULL, list(dim = c(2e4, 25, 2))
  )
  utils::Rprofmem(NULL)
  expect_length(grep("^[0-9]", readLines(log)), 1)
  expect_identical(x[, 25, 2], ifelse(is.na(text), NA, seq(1, 2e4) + 0))
})
