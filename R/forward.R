#' Run a model on token ids
#'
#' Padding costs nothing: only real tokens are computed. A sequence's result is
#' the same to the last bit whatever else is in the batch and however many
#' [threads][gyre_settings] run.
#'
#' Positions count from a sequence's first real token, so padding on either side
#' changes nothing. transformers counts from the first column, which gives a
#' left-padded BERT other positions; pass `position_ids` to do the same.
#'
#' @param model A [model][gyre_model].
#' @param input_ids Token ids, from 0: a vector (one sequence), a batch x length
#'   matrix, a list of vectors of any lengths, or the result of [encode_text()].
#' @param attention_mask 1 (or `TRUE`) for a real token and 0 for padding, in
#'   the shape of `input_ids`. By default every token is real.
#' @param token_type_ids Segment ids in that shape. By default 0.
#' @param ... Must be empty.
#' @param position_ids Positions from 0 in that shape.
#' @param hidden_states,attentions Whether to return these too.
#' @returns A list. Its arrays have zeros at padding.
#'
#' * `last_hidden_state`: batch x length x `hidden_size`.
#' * `pooler_output`: batch x `hidden_size`, or `NULL` if the model has no
#'   pooler.
#' * `hidden_states`, on request: a list of the first layer's input and each
#'   layer's output.
#' * `attentions`, on request: a list with each layer's weights, batch x head x
#'   query x key.
#' @examples
#' model <- roformer(
#'   vocab_size = 100, hidden_size = 32, num_hidden_layers = 2,
#'   num_attention_heads = 4, intermediate_size = 64
#' )
#' out <- forward(model, list(c(1, 17, 5, 2), c(1, 40)), attentions = TRUE)
#' dim(out$last_hidden_state)
#' out$attentions[[1]][2, 1, , ]
#' @export
forward <- function(model, input_ids, attention_mask = NULL,
                    token_type_ids = NULL, ..., position_ids = NULL,
                    hidden_states = FALSE, attentions = FALSE) {
  check_dots_unused(...)
  model <- check_model(model)
  hidden_states <- check_flag(hidden_states)
  attentions <- check_flag(attentions)
  if (is_encoding(input_ids)) {
    token_type_ids <- token_type_ids %||% input_ids[["token_type_ids"]]
    input_ids <- input_ids[["input_ids"]]
  }
  batch <- as_batch(
    model, input_ids, attention_mask, token_type_ids, position_ids
  )
  threads <- thread_count()
  out <- native(cpp_forward(model, batch, hidden_states, attentions, threads))
  out[names(out) == "pooler_output" | lengths(out) > 0]
}

is_encoding <- function(x) {
  is.list(x) && is.list(x[["input_ids"]])
}
