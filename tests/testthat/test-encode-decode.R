test_that("decoding gives the text that transformers gives", {
  cases <- tokenizer_fixture()$cases
  respelt <- c("added tokens with flags", "the generic class keeps both lists")
  for (name in setdiff(names(cases), respelt)) {
    case <- cases[[name]]
    ids <- lapply(case$encoded, function(one) unlist(one$input_ids))
    decode <- function(...) decode_ids(case_tokenizer(name), ids, ...)
    expect_identical(decode(), unlist(case$decoded), info = name)
    expect_identical(decode(FALSE), unlist(case$decoded_plain), info = name)
  }
})

test_that("an added token is spelt as in the vocabulary, not normalised", {
  tokenizer <- case_tokenizer("added tokens with flags")
  ids <- tokenize(tokenizer, "the NEW YORK")$ids
  expect_identical(decode_ids(tokenizer, ids), "the New York")
})

test_that("ids come as a vector, a list or a matrix", {
  decode <- function(ids) decode_ids(case_tokenizer(), ids)
  expect_identical(decode(c(5, 7, 10)), "the turns")
  expect_identical(decode(integer()), "")
  expect_identical(decode(list()), character())
  expect_identical(
    decode(list(a = 10, b = NULL, c = integer(), d = c(7, 10))),
    c(a = "##s", b = NA, c = "", d = "turns")
  )
  expect_identical(
    decode(rbind(a = c(5, 7), b = c(7, 10))),
    c(a = "the turn", b = "turns")
  )
})

test_that("bad ids are named", {
  tokenizer <- case_tokenizer()
  expect_snapshot(error = TRUE, {
    decode_ids(tokenizer, c(1, 1000))
    decode_ids(tokenizer, list(1, c(2, NA)))
    decode_ids(tokenizer, "the")
    decode_ids(tokenizer, data.frame(id = 1))
  })
})

test_that("the result of encode_text() can be decoded as it is", {
  tokenizer <- read_tokenizer(fixture("language"))
  text <- c(a = "the wheel turns.", b = NA)
  encoded <- encode_text(tokenizer, text)
  expect_identical(decode_ids(tokenizer, encoded, FALSE), text)
})
