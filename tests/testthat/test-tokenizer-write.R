test_that("a written tokenizer reads back the same, whatever else is there", {
  files <- list(
    config.json = list(model_type = "roformer"),
    special_tokens_map.json = list(mask_token = "<old>"),
    added_tokens.json = list("<older>" = 999)
  )
  for (name in names(tokenizer_fixture()$cases)) {
    tokenizer <- case_tokenizer(name)
    expect_identical(write_and_read(tokenizer, files), tokenizer, info = name)
  }
})

test_that("odd tokens survive, also in a C locale", {
  odd <- c("", "a\tb", "\001", "\\\u00e9\"", "NA", "null", "%s", "2")
  tokenizer <- folder_tokenizer(vocab = c(odd, fixture_pieces()))
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(write_and_read(tokenizer), tokenizer)
})

test_that("a repeated token keeps the id that is in use", {
  tokenizer <- folder_tokenizer(vocab = c(fixture_pieces()[1:5], "a", "b", "a"))
  expect_identical(tokenize(write_and_read(tokenizer), "a b")$ids, c(7L, 6L))
})

test_that("a word-level RoFormer stays one", {
  config <- list(tokenizer_class = "RoFormerTokenizer")
  tokenizer <- folder_tokenizer(list(tokenizer_config.json = config))
  expect_identical(write_and_read(tokenizer), tokenizer)
})
