test_that("a tokenizer prints what it does", {
  expect_snapshot({
    case_tokenizer()
    case_tokenizer("tokenizer_config.json beats tokenizer.json")
  })
})

test_that("a model stands for its tokenizer", {
  model <- structure(list(tokenizer = case_tokenizer()), class = "gyre_model")
  expect_identical(tokens_of(model, "Turns"), c("turn", "##s"))
  expect_identical(decode_ids(model, 5), "the")
  model$tokenizer <- NULL
  expect_snapshot(encode_text(model, "a"), error = TRUE)
})

test_that("a tokenizer works in a new process and in a fork", {
  skip_on_cran()
  tokenizer <- case_tokenizer()
  text <- rep("Caf\u00e9 turnings", 5000)
  expected <- encode_text(tokenizer, text)
  encode <- function(tokenizer, text) gyre::encode_text(tokenizer, text)
  expect_identical(callr::r(encode, list(tokenizer, text)), expected)
  skip_on_os("windows")
  child <- parallel::mcparallel(encode(tokenizer, text))
  expect_identical(parallel::mccollect(child)[[1]], expected)
})
