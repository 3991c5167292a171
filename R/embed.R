#' Embed texts
#'
#' Gives one vector for each text. A sentence-transformers model follows its own
#' pooling, dense and normalise modules. Any other takes the mean of its last
#' layer over the text's tokens, special ones included.
#'
#' A text that is too long for the model is cut between words into windows of
#' near-equal size. Their pooled vectors are averaged, weighted by their tokens
#' (for `"max"`, the largest values are taken), before the dense and normalise
#' steps. sentence-transformers instead drops the rest of the text, as
#' `long = "truncate"` does.
#'
#' @param model A [model][gyre_model] with a tokenizer.
#' @param text A character vector or a factor, in any marked encoding.
#' @param pooling How token vectors become one: `"mean"`, `"cls"` (the first
#'   token), `"max"`, `"lasttoken"`, `"mean_sqrt_len_tokens"` (the sum over the
#'   root of the count) or `"weightedmean"` (by position). Several go side by
#'   side. `NULL` follows the model.
#' @param normalize Whether rows have length 1, so that their dot products are
#'   cosines. `NULL` follows the model.
#' @param long What to do with a text that is too long: cover it by `"window"`s,
#'   `"truncate"` it, or stop with an `"error"`.
#' @param ... Must be empty.
#' @param max_length The most tokens in one window, special ones included. By
#'   default the length that the model's folder states.
#' @param prompt Text to put before each text and window, such as `"query: "`.
#'   By default the folder's default prompt, if it has one.
#' @returns A numeric matrix with a row for each text, named as `text` is. An
#'   `NA` text gives a row of `NA`.
#' @examples
#' \dontrun{
#' model <- read_model("sentence-transformers/all-MiniLM-L6-v2")
#' x <- embed_text(model, c(a = "A cat sat.", b = "A kitten rests.", c = "Tax"))
#' tcrossprod(x)
#' }
#' @export
embed_text <- function(model, text, pooling = NULL, normalize = NULL,
                       long = c("window", "truncate", "error"), ...,
                       max_length = NULL, prompt = NULL) {
  call <- rlang::current_env()
  check_dots_unused(...)
  model <- check_model(model)
  tokenizer_of(model)
  text <- check_text(text)
  long <- check_choice(long, c("window", "truncate", "error"))
  model$sentence <- choose_sentence(model, pooling, normalize, call)
  prompt <- choose_prompt(model, prompt, call)
  limit <- input_limit(model, max_length, call)

  width <- embedding_width(model, call)
  native(cpp_require_memory(8 * length(text) * width, "The embeddings"))
  result <- matrix(NA_real_, length(text), width)
  rownames(result) <- names(text)
  in_slabs("Embedding", text, function(rows, progress) {
    pooled <- pool_texts(model, text, rows, prompt, limit, long, progress, call)
    result[rows, ] <<- Reduce(
      \(x, step) apply_step(x, step, call), model$sentence$steps, pooled
    )
    NULL
  })
  result
}

# The model's own steps, changed as the arguments ask.
choose_sentence <- function(model, pooling, normalize, call) {
  sentence <- check_sentence(model[["sentence"]] %||% new_sentence(), call)
  sentence$pooling <- check_pooling(pooling, call) %||% sentence$pooling %||%
    abort_gyre("model", c(
      "The cache did not say how this model pools its tokens.",
      i = "Read it once while online, or give {.arg pooling}."
    ), call = call)
  if (!is.null(normalize)) {
    types <- vapply(sentence$steps, `[[`, "", "type")
    sentence$steps <- c(
      sentence$steps[seq_len(max(0, which(types == "dense")))],
      if (check_flag(normalize, call = call)) list(list(type = "normalize"))
    )
  }
  sentence
}

choose_prompt <- function(model, prompt, call) {
  default <- model$sentence$default_prompt
  if (is.null(prompt)) {
    return(if (is.null(default)) "" else model$sentence$prompts[[default]])
  }
  if (!rlang::is_string(prompt)) {
    abort_argument(prompt, "one string", "prompt", call)
  }
  check_text(prompt, call = call)
}

embedding_width <- function(model, call) {
  width <- length(model$sentence$pooling) * sizes_of(model)$width
  for (step in Filter(\(x) x$type == "dense", model$sentence$steps)) {
    if (step$inputs != width) {
      abort_gyre("input", c(
        "The model's dense layer takes {step$inputs} features, and this
         {.arg pooling} gives {width}."
      ), call = call)
    }
    width <- step$outputs
  }
  width
}

# A row for each of text[rows].
pool_texts <- function(model, text, rows, prompt, limit, long, progress, call) {
  tokenizer <- model$tokenizer
  sentence <- model$sentence
  cut <- function(x) {
    tokenize(tokenizer, if (sentence$lowercase) lower_case(x) else x, call = call)
  }
  tokens <- cut(paste0(prompt, text[rows]))
  prefix <- if (nzchar(prompt)) cut(prompt)$lengths else 0L
  special <- layout_of(tokenizer, FALSE, call)$text == 0L
  check_room(limit, sum(special) + prefix, call)
  if (long == "error") {
    refuse_long_text(tokens$lengths + sum(special), rows, limit, call)
  }
  windows <- plan_windows(tokens, limit - sum(special), long, prefix)
  input <- add_special_tokens(tokenizer, window_tokens(tokens, windows, prefix))
  unpooled <- nzchar(prompt) && !sentence$include_prompt
  skip <- if (unpooled) prefix + match(FALSE, special) - 1L else 0L
  pooled <- native(cpp_embed(
    model, text_batch(model, input, call), sizes_of(model)$layers,
    sentence$pooling, skip, progress(length(input$ids)), thread_count(call)
  ), call)
  by_max <- rep(sentence$pooling == "max", each = sizes_of(model)$width)
  merge_windows(pooled, windows$text, input$lengths - skip, by_max)
}

# `pooled` has a row for each window. Returns a row for each text.
merge_windows <- function(pooled, text, sizes, by_max) {
  merged <- pooled[!duplicated(text), , drop = FALSE]
  several <- which(text %in% text[duplicated(text)])
  for (rows in split(several, text[several])) {
    windows <- pooled[rows, , drop = FALSE]
    row <- colSums(windows * sizes[rows]) / sum(sizes[rows])
    row[by_max] <- apply(windows[, by_max, drop = FALSE], 2, max)
    merged[text[[rows[[1]]]], ] <- row
  }
  merged
}
