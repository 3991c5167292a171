# Word-level Chinese RoFormers have their text cut by the user's function.

needs_segmenter <- function(tokenizer) {
  identical(tokenizer$pre_tokenizer$type, "Jieba")
}

# `tokenizer` may be NULL. With no `segmenter`, it is returned as it is.
with_segmenter <- function(tokenizer, segmenter, call = caller_env()) {
  if (is.null(check_segmenter(segmenter, call))) {
    return(tokenizer)
  }
  if (!needs_segmenter(tokenizer)) {
    abort_gyre("input", c(
      "{.arg segmenter} is only for the tokenizer of a word-level Chinese
       RoFormer.",
      i = "This model has no such tokenizer, so leave the argument out."
    ), call = call)
  }
  tokenizer$segmenter <- segmenter
  tokenizer
}

check_segmenter <- function(x, call) {
  if (!is.null(x) && !is.function(x)) {
    abort_argument(x, "a function or NULL", "segmenter", call)
  }
  x
}

# For C++: a function from code points to the lengths of their words, or NULL.
native_segmenter <- function(tokenizer, call) {
  if (!needs_segmenter(tokenizer)) {
    return(NULL)
  }
  segmenter <- tokenizer$segmenter %||% abort_no_segmenter(call)
  function(codes) {
    if (all(codes == utf8ToInt(" "))) {
      return(integer())
    }
    text <- intToUtf8(codes)
    word_lengths(run_segmenter(segmenter, text, call), text, call)
  }
}

abort_no_segmenter <- function(call) {
  abort_gyre("model", c(
    "This tokenizer needs a {.arg segmenter} to cut Chinese into words.",
    x = "Without it, the ids would not be those the model was trained on.",
    i = "Give {.fn read_model} or {.fn read_tokenizer} jieba, with HMM off:",
    " " = '{.code jieba <- jiebaR::worker("mp", symbol = TRUE)}',
    " " = '{.code words <- function(x) jiebaR::segment(paste("", x), jieba)}',
    " " = "{.code read_model(source, segmenter = words)}"
  ), call = call)
}

run_segmenter <- function(segmenter, text, call) {
  words <- withCallingHandlers(segmenter(text), error = function(error) {
    message <- "{.arg segmenter} failed on {.val {excerpt(text)}}."
    abort_gyre("input", message, parent = error, call = call)
  })
  if (!is.character(words) || anyNA(words)) {
    abort_gyre("input", "{.arg segmenter} must return a character vector with
      no NA, not {describe(words)}.", call = call)
  }
  check_text_values(words, "segmenter(text)", call)
}

word_lengths <- function(words, text, call) {
  words <- unlist(strsplit(words, " ", fixed = TRUE))
  if (paste(words, collapse = "") != gsub(" ", "", text, fixed = TRUE)) {
    abort_gyre("input", c(
      "{.arg segmenter} must return all of the text but its spaces, in order.",
      x = "It made {.val {excerpt(paste(words, collapse = '|'))}} of
           {.val {excerpt(text)}}.",
      i = "jiebaR keeps punctuation only with {.code symbol = TRUE}."
    ), call = call)
  }
  nchar(words[nzchar(words)])
}

excerpt <- function(text, width = 40) {
  paste0(substr(text, 1, width), if (nchar(text) > width) "...")
}
