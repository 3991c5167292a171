test_that("a tokenizer and its copies are compiled once", {
  tokenizer <- case_tokenizer()
  compiled <- prepare_tokenizer(tokenizer)$compiled
  prepare_tokenizer(case_tokenizer("cased"))
  copy <- unserialize(serialize(tokenizer, NULL))
  expect_true(identical(prepare_tokenizer(copy)$compiled, compiled))
})

test_that("an edit takes effect at once, and only on the edited copy", {
  tokenizer <- case_tokenizer()
  expect_identical(tokens_of(tokenizer, "The"), "the")
  for (word in paste0("w", seq_len(tokenizer_cache_size + 2))) {
    tokenizer$vocab[[6]] <- word
    expect_identical(tokenize(tokenizer, word)$ids, 5L)
  }
  expect_length(the$tokenizers, tokenizer_cache_size)
  tokenizer$normalizer$lowercase <- FALSE
  expect_identical(tokens_of(tokenizer, "The"), "The")
  expect_identical(tokens_of(case_tokenizer(), "The"), "the")
})
