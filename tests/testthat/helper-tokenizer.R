# What transformers makes of small folders; see tools/fixtures/tokenizer.py.
tokenizer_fixture <- local({
  fixture <- NULL
  function() {
    fixture <<- fixture %||% read_json(test_path("fixtures", "tokenizer.json"))
    fixture
  }
})

fixture_pieces <- function() {
  unlist(tokenizer_fixture()$pieces)
}

# `files` holds each file's JSON value. `vocab` is the lines of vocab.txt.
local_tokenizer_folder <- function(files = list(), vocab = fixture_pieces(),
                                   env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  if (!is.null(vocab)) {
    lines <- paste0(vocab, "\n", collapse = "")
    writeBin(charToRaw(enc2utf8(lines)), file.path(folder, "vocab.txt"))
  }
  for (name in names(files)) {
    write_json(files[[name]], file.path(folder, name))
  }
  folder
}

# The fixture leaves the vocabulary out of each tokenizer.json.
case_files <- function(name) {
  files <- tokenizer_fixture()$cases[[name]]$files
  if (!is.null(files[["tokenizer.json"]])) {
    pieces <- fixture_pieces()
    ids <- rlang::set_names(seq_along(pieces) - 1L, pieces)
    files[["tokenizer.json"]]$model$vocab <- as.list(ids)
  }
  files
}

folder_tokenizer <- function(files = list(), vocab = fixture_pieces()) {
  read_tokenizer(local_tokenizer_folder(files, vocab))
}

case_tokenizer <- local({
  known <- list()
  function(name = "uncased") {
    known[[name]] <<- known[[name]] %||% folder_tokenizer(case_files(name))
    known[[name]]
  }
})

write_and_read <- function(tokenizer, files = list()) {
  folder <- local_tokenizer_folder(files, vocab = NULL)
  write_tokenizer_folder(tokenizer, folder)
  read_tokenizer(folder)
}

tokens_of <- function(tokenizer, text) {
  encode_text(tokenizer, text, special_tokens = FALSE)$tokens[[1]]
}

# Text number `i` of `encoded` against an encoding in the fixture.
expect_encoding <- function(encoded, i, expected, info) {
  expected <- lapply(expected, function(values) {
    vapply(values, function(value) value %||% NA_integer_, 0L)
  })
  actual <- lapply(encoded[names(expected)], `[[`, i)
  testthat::expect_identical(actual, expected, info = info)
}

hide_folder <- function(lines) {
  gsub("'[^']*[/\\\\]([^'/\\\\]+)'", "'\\1'", lines)
}
