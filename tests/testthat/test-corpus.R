local_text_file <- function(bytes, frame = parent.frame()) {
  path <- withr::local_tempfile(pattern = "a text ", .local_envir = frame)
  writeBin(bytes, path)
  path
}

test_that("files give the corpus of their lines, however they were saved", {
  text <- c("caf\u00e9 a b", "", rep(toy_text(), 90), "\u4e2d c")
  model <- toy_model("xlnet", text = text[c(1:50, length(text))])
  corpus <- function(text = NULL, files = NULL) {
    read_corpus(model, text, files, TRUE, NULL)
  }
  plain <- local_text_file(charToRaw(paste0(text, "\n", collapse = "")))
  windows <- charToRaw(paste0("\ufeff", paste(text, collapse = "\r\n")))
  files <- c(plain, local_text_file(raw()), local_text_file(windows))
  expected <- corpus(c(text, NA, text))
  expect_identical(corpus(files = files), expected)
  withr::local_options(encoding = "latin1")
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(corpus(files = files), expected)
})

test_that("a separator follows each text that has tokens", {
  model <- toy_model()
  ids <- \(...) match(c(...), model$tokenizer$vocab) - 1L
  corpus <- function(separate) {
    read_corpus(model, c("a b", "", "c"), NULL, separate, NULL)
  }
  expect_identical(corpus(FALSE), ids("a", "b", "c"))
  expect_identical(corpus(TRUE), ids("a", "b", "[SEP]", "c", "[SEP]"))
})

test_that("training on a file is training on its text", {
  path <- local_text_file(charToRaw(paste(toy_text(), collapse = "\n")))
  model <- toy_model()
  expect_same_weights(toy_run(model, NULL, files = path), toy_run(model))
})

test_that("bad files are refused", {
  model <- toy_model()
  path <- local_text_file(c(charToRaw(strrep("a\n", 10001)), as.raw(0xe9)))
  expect_refused(pretrain(model, files = path), "Line 10002 .* UTF-8", "file")
  expect_refused(pretrain(model, files = tempfile()), "Cannot read", "file")
  expect_refused(pretrain(model, files = tempdir()), "Cannot read", "file")
  expect_refused(pretrain(model, files = NA_character_), "files")
  expect_refused(pretrain(model, files = character()), "fewer than two")
  expect_refused(pretrain(model, "a b", files = path), "either")
})
