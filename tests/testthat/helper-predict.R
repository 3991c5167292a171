# A small random model of each family that reads text in windows of 32 tokens.
# nolint start: object_usage_linter. It cannot see the other helper files.
text_models <- function(head = "none", ...) {
  pieces <- read_tokenizer(fixture("sentences"))
  unigram <- unigram_tokenizer()
  pieces$max_length <- unigram$max_length <- 32L
  encoder <- function(make) {
    tiny(..., make = make, vocab_size = 99, head = head, tokenizer = pieces)
  }
  list(
    roformer = encoder(roformer),
    bert = encoder(bert),
    xlnet = withr::with_seed(1, xlnet(
      ...,
      d_model = 20, n_head = 2, d_inner = 35, n_layer = 2,
      initializer_range = 0.3, head = head, tokenizer = unigram
    ))
  )
}
# nolint end

short_texts <- c("The wheel turns.", "", "Caf\u00e9s, and a", "a")

# Letters, each a word.
letter_text <- function(count, seed = 1) {
  letters <- withr::with_seed(seed, sample(letters, count, replace = TRUE))
  paste(letters, collapse = " ")
}

forward_text <- function(model, ...) {
  forward(model, encode_text(model, ...))
}

plain_softmax <- function(logits) {
  exp(logits) / sum(exp(logits))
}

# `run(texts)` gives a data frame with a row for each text.
expect_same_alone <- function(run) {
  texts <- c(short_texts, letter_text(90), NA)
  alone <- withr::with_options(list(gyre.threads = 1), lapply(texts, run))
  together <- withr::with_options(list(gyre.threads = 2), run(rep(texts, 20)))
  want <- do.call(rbind, rep(alone, 20))
  testthat::expect_identical(as.list(together), as.list(want))
}
