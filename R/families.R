#' Make a RoFormer or a BERT
#'
#' `roformer()` is the encoder of Su and others (2021), which tells positions
#' apart by turning each layer's queries and keys with [rope()]. `bert()` is the
#' same network with a learned vector for each position instead. With no
#' arguments, each has its paper's base size and random weights, which follow
#' [set.seed()].
#'
#' # Configuration fields
#'
#' | field | default | meaning |
#' | --- | --- | --- |
#' | `vocab_size` | 50000; BERT 30522 | token ids |
#' | `max_position_embeddings` | 1536; BERT 512 | the longest input |
#' | `hidden_size` | 768 | features of a token |
#' | `num_hidden_layers` | 12 | layers |
#' | `num_attention_heads` | 12 | heads, which share `hidden_size` equally |
#' | `intermediate_size` | 3072 | features inside the feed-forward block |
#' | `hidden_act` | `"gelu"` | or `"gelu_new"` (the tanh form), `"relu"`,
#'   `"silu"`, `"tanh"`, `"linear"` |
#' | `layer_norm_eps` | 1e-12 | added to the variance |
#' | `type_vocab_size` | 2 | segment ids |
#' | `pad_token_id` | 0 | the token whose embedding starts at zero |
#' | `is_decoder` | `FALSE` | causal: a token sees nothing after it |
#' | `add_pooling_layer` | `TRUE` | a dense layer on the first token |
#' | `pooler_activation` | `"tanh"` | its activation |
#' | `initializer_range` | 0.02 | standard deviation of random weights |
#' | `hidden_dropout_prob`, `attention_probs_dropout_prob`,
#'   `classifier_dropout` | 0.1, 0.1, `NULL` | for training only |
#' | `tie_word_embeddings` | `TRUE` | a language-model head reuses the word
#'   embeddings |
#'
#' RoFormer adds:
#'
#' | field | default | meaning |
#' | --- | --- | --- |
#' | `embedding_size` | `hidden_size` | features of the embedding tables |
#' | `rotary_base` | 10000 | `base` in [rope()] |
#' | `rotary_value` | `FALSE` | turn the values too |
#' | `rope_scaling` | `NULL` | `scaling` in [rope()]. The trained length
#'   defaults to the checkpoint's `max_position_embeddings` |
#'
#' Vocabularies and positions go up to 2^24, widths to 2^20 and layers to 1000.
#'
#' @param pretrained `FALSE` for random weights, `TRUE` for the family's default
#'   checkpoint in [model_weights()], or a folder or Hub repository as in
#'   [read_model()].
#' @param weights The `name` of a row of [model_weights()]. It wins over
#'   `pretrained`.
#' @param ... Configuration fields, by name.
#' @param tokenizer A tokenizer, or a model to take one from. With random
#'   weights it also sets the default `vocab_size` and `pad_token_id`.
#' @returns A [model][gyre_model].
#' @references Su J, Lu Y, Pan S, Murtadha A, Wen B, Liu Y (2021). RoFormer:
#'   Enhanced Transformer with Rotary Position Embedding.
#'   \doi{10.48550/arXiv.2104.09864}
#' @seealso [forward()] and [embed_text()] to run one.
#' @examples
#' model <- roformer()
#' model
#' out <- forward(model, c(101, 7592, 2088, 102))
#' dim(out$last_hidden_state)
#' dim(out$pooler_output)
#'
#' bert(num_hidden_layers = 2, hidden_size = 64, num_attention_heads = 4)
#' @export
roformer <- function(pretrained = FALSE, weights = NULL, ...,
                     tokenizer = NULL) {
  make_model("roformer", pretrained, weights, rlang::list2(...), tokenizer)
}

#' @rdname roformer
#' @export
bert <- function(pretrained = FALSE, weights = NULL, ..., tokenizer = NULL) {
  make_model("bert", pretrained, weights, rlang::list2(...), tokenizer)
}

make_model <- function(family, pretrained, weights, overrides, tokenizer,
                       call = caller_env()) {
  source <- choose_checkpoint(family, pretrained, weights, call)
  known <- names(config_defaults[[family]])
  check_names(overrides, known, "configuration field", call)
  if (!is.null(tokenizer)) {
    tokenizer <- tokenizer_of(tokenizer, call)
  }
  model <- if (is.null(source)) {
    random_model(family, overrides, tokenizer, call)
  } else {
    open_model(source, NULL, overrides, family, call)
  }
  if (!is.null(tokenizer)) {
    check_tokenizer_fits(tokenizer, model$config, "input", call)
    model$tokenizer <- tokenizer
  }
  model
}

random_model <- function(family, overrides, tokenizer, call) {
  fields <- list()
  if (!is.null(tokenizer)) {
    pad <- token_id(tokenizer$special_tokens["pad"], tokenizer$vocab)
    fields <- list(
      vocab_size = length(tokenizer$vocab), pad_token_id = if (!is.na(pad)) pad
    )
  }
  fields[names(overrides)] <- overrides
  model <- new_model(family, check_config(family, fields, call = call))
  sd <- model$config$initializer_range
  model$weights <- random_weights(model_specs(model), sd, call)
  model
}
