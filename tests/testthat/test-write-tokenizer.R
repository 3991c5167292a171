test_that("a trained tokenizer reads back as it was written", {
  text <- "She said: \"na\u00efve \\ \u4e2d\u6587\", and she said it again."
  for (type in c("wordpiece", "unigram")) {
    for (lowercase in c(TRUE, FALSE)) {
      tokenizer <- train_tokenizer(text, 50, type, lowercase = lowercase)
      folder <- file.path(withr::local_tempdir(), "new folder")
      expect_identical(write_tokenizer(tokenizer, folder), folder)
      expect_identical(read_tokenizer(folder), tokenizer)
    }
  }
})

test_that("an earlier tokenizer is replaced whole, and only on request", {
  folder <- withr::local_tempdir()
  file.create(file.path(folder, c("vocab.txt", "notes.txt")))
  tokenizer <- train_tokenizer("abc", 20)
  expect_error(
    write_tokenizer(tokenizer, folder), "overwrite",
    class = "gyre_error"
  )
  expect_setequal(list.files(folder), c("vocab.txt", "notes.txt"))
  write_tokenizer(tokenizer, folder, overwrite = TRUE)
  expect_setequal(
    list.files(folder),
    c("notes.txt", "tokenizer.json", "tokenizer_config.json")
  )
})

test_that("only a tokenizer is written", {
  expect_snapshot(write_tokenizer("abc", "folder"), error = TRUE)
})
