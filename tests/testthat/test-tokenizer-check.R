test_that("any damaged field gives valid ids or a model error", {
  withr::local_seed(1)
  paths <- function(x, path = integer()) {
    below <- lapply(seq_along(x), append, x = path)
    inner <- if (is.list(x)) Map(paths, x, below)
    c(if (length(path) > 0) list(path), unlist(inner, recursive = FALSE))
  }
  damage <- function(x, path, value) {
    fields <- unclass(x)
    rest <- path[-1]
    inner <- if (length(rest) > 0) damage(x[[path[1]]], rest, value) else value
    fields[path[1]] <- list(inner)
    `class<-`(fields, oldClass(x))
  }
  outcome <- function(value, tokenizer, path) {
    damaged <- damage(tokenizer, path, value)
    tryCatch(
      is.character(decode_ids(damaged, encode_text(damaged, "a", "9")[[1]])),
      gyre_error_model = function(error) TRUE
    )
  }
  values <- list(NULL, NA, -1, 1e6, "x", list())
  for (tokenizer in list(case_tokenizer(), unigram_tokenizer())) {
    for (path in paths(tokenizer)) {
      expect_true(all(vapply(sample(values, 2), outcome, NA, tokenizer, path)))
    }
  }
})

test_that("the error names the damaged field", {
  short <- newer <- case_tokenizer()
  short$vocab <- short$vocab[1:10]
  newer$format_version <- 2L
  expect_snapshot(error = TRUE, {
    encode_text(short, "a")
    decode_ids(newer, 1)
  })
})
