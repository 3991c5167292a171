local_bytes <- function(..., env = parent.frame()) {
  path <- withr::local_tempfile(pattern = "a {file} ", .local_envir = env)
  writeBin(c(...), path)
  path
}

test_that("a byte-order mark, CRLF and the C locale change nothing", {
  mark <- as.raw(c(0xef, 0xbb, 0xbf))
  path <- local_bytes(mark, charToRaw("{\r\n\"word\": \"caf\u00e9\"\r\n}\r\n"))
  expect_identical(read_json(path), list(word = "caf\u00e9"))
  in_c <- withr::with_locale(c(LC_CTYPE = "C"), read_json(path))
  expect_identical(in_c, list(word = "caf\u00e9"))
})

test_that("JSON keeps shapes, nulls and small numbers through a round trip", {
  path <- withr::local_tempfile()
  value <- list(one = list(1L), none = NULL, eps = 1.25e-12, word = "\u4e2d")
  write_json(value, path)
  expect_identical(read_json(path), value)
})

test_that("a file that is missing or damaged is named", {
  refused <- function(path, cause) {
    error <- expect_error(read_json(path), cause, class = "gyre_error_file")
    expect_match(conditionMessage(error), basename(path), fixed = TRUE)
  }
  refused(tempfile(), "Cannot read")
  refused(tempdir(), "Cannot read")
  refused(local_bytes(as.raw(c(0x63, 0xe9))), "UTF-8")
  refused(local_bytes(as.raw(c(0x7b, 0, 0x7d, 0))), "UTF-8")
  refused(local_bytes(raw()), "JSON")
  refused(local_bytes(charToRaw("{\"a\": ")), "JSON")
  refused(local_bytes(charToRaw("1")), "JSON")
})
