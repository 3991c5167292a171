#' Permutation language modelling in miniature
#'
#' Shows XLNet's objective on the smallest model that can carry it. It draws an
#' order for the tokens, builds the two-stream masks, and scores each token from
#' the tokens before it in that order. The weights are random and nothing is
#' trained; `xlnet()` is the trainable network.
#'
#' With T tokens, a vocabulary of V and a width of d, one stream of random
#' numbers gives, in turn:
#'
#' 1. the order, by a Fisher-Yates shuffle from the last place down;
#' 2. the V x d embeddings, row by row, uniform between -1 and 1;
#' 3. the d x V output weights, likewise.
#'
#' The stream's state `s` starts as `seed` modulo 2^32. Each draw sets it to
#' `(1664525 * s + 1013904223) %% 2^32` and yields `(s + 0.5) / 2^32`. R's own
#' random state is neither used nor changed.
#'
#' A position's context is the mean embedding of the tokens that the query mask
#' shows it, or zero if it shows none. Its logits are `n_layers` times the
#' context times the output weights, and its log-probability is their
#' log-softmax at its own token.
#'
#' Time grows as T d V + T^2, and memory as d V + d T + T^2.
#'
#' @param X Token ids: a vector of at least two whole numbers, counted from 0.
#' @param n_layers A positive whole number. It only scales the logits: the model
#'   has no layers.
#' @param vocab_size The size of the vocabulary. The default is `max(X) + 1`.
#' @param d_model The width of an embedding.
#' @param seed Any whole number.
#' @returns A list of:
#'
#'   * `permutation`: the order, as positions counted from 0.
#'   * `content_mask`, `query_mask`: its [morie_geron_permutation_masks()].
#'   * `logprobs`: each token's log-probability, in the order of `X`.
#'   * `total_logprob`: their sum.
#'   * `perplexity`: `exp(-total_logprob / n)`. A very large `n_layers` takes it
#'     past the largest double, to `Inf`.
#'   * `embeddings`: the V x d matrix. Row 1 is token 0.
#'   * `n_layers`: as given.
#'   * `estimate`: the same as `total_logprob`.
#'   * `n`: the number of tokens.
#'   * `method`: a description of the method.
#' @references Yang and others (2019), "XLNet: Generalized Autoregressive
#'   Pretraining for Language Understanding", \doi{10.48550/arXiv.1906.08237}.
#' @examples
#' morie_geron_xlnet(c(1, 2, 3, 4, 5, 6, 7, 8))
#'
#' # The first token in the order sees nothing, so every id is equally likely.
#' fit <- morie_geron_xlnet(c(3, 1, 4, 1, 5), vocab_size = 10, seed = 7)
#' exp(fit$logprobs[fit$permutation + 1])
#' @export
morie_geron_xlnet <- function(X, # nolint: object_name_linter.
                              n_layers = 1, vocab_size = NULL, d_model = 8,
                              seed = 0) {
  n_layers <- check_count(n_layers)
  d_model <- check_count(d_model)
  seed <- check_lcg_seed(seed)
  if (!is.null(vocab_size)) {
    vocab_size <- check_count(vocab_size)
  }
  ids <- check_lm_ids(X, vocab_size %||% .Machine$integer.max)
  vocab_size <- vocab_size %||% (max(ids) + 1L)
  require_lm_memory(length(ids), vocab_size, d_model)
  threads <- thread_count()
  scores <- native(
    cpp_permutation_lm(ids, vocab_size, d_model, n_layers, seed, threads)
  )
  masks <- native(cpp_permutation_masks(scores$order, threads))
  permutation_lm_result(scores, masks, n_layers)
}

permutation_lm_result <- function(scores, masks, n_layers) {
  total <- sum(scores$logprobs)
  n <- length(scores$order)
  list(
    permutation = scores$order,
    content_mask = masks$content,
    query_mask = masks$query,
    logprobs = scores$logprobs,
    total_logprob = total,
    perplexity = exp(-total / n),
    embeddings = scores$embeddings,
    n_layers = n_layers,
    estimate = total,
    n = n,
    method = paste(
      "Permutation LM: two-stream masks over a sampled factorisation order",
      "with softmax conditionals"
    )
  )
}

check_lcg_seed <- function(seed, call = caller_env()) {
  if (!is_number(seed) || seed != trunc(seed)) {
    abort_argument(seed, "a whole number", "seed", call)
  }
  as.double(seed)
}

# The length is checked first, because reading a huge `x` is itself slow.
check_lm_ids <- function(x, vocab_size, call = caller_env()) {
  check_sequence(x, "X", call)
  native(cpp_require_memory(mask_bytes(length(x)), "The masks for `X`"), call)
  ids <- check_ids(x, vocab_size, "X", call)
  if (length(ids) < 2) {
    abort_gyre(
      "input", "{.arg X} must have at least 2 ids, not {length(ids)}.",
      call = call
    )
  }
  ids
}

require_lm_memory <- function(length, vocab_size, d_model,
                              call = caller_env()) {
  bytes <- cpp_permutation_lm_bytes(length, vocab_size, d_model)
  what <- sprintf(
    "Scoring %d ids with `vocab_size` %d and `d_model` %d",
    length, vocab_size, d_model
  )
  native(cpp_require_memory(bytes + mask_bytes(length), what), call)
}
