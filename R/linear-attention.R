#' Linear attention with rotary positions
#'
#' Attention whose time and memory grow linearly with the length, as in section
#' 3.3 of the RoFormer paper. With \eqn{\phi} the [feature_map()] and \eqn{R_m}
#' the rotation that [rope()] gives position \eqn{m}, row \eqn{m} of the result
#' is
#' \deqn{\frac{\sum_n (R_m \phi(q_m)) \cdot (R_n \phi(k_n)) \, v_n}{\sum_n
#'   \phi(q_m) \cdot \phi(k_n)}}{sum_n (R_m \phi(q_m)) . (R_n \phi(k_n)) v_n /
#'   sum_n \phi(q_m) . \phi(k_n)}
#'
#' The denominator is not rotated, so that it stays positive when \eqn{\phi} is.
#' With rotation, a row's weights can therefore be negative, and need not sum
#' to 1.
#'
#' A row whose denominator is zero has no defined result, and is an error that
#' names the row. That can happen with `"relu"` or `"identity"`, and with
#' `"elu"` only on values so negative that it underflows.
#'
#' @param q,k Matrices of queries and keys, one a row, with the same number of
#'   columns. Their numbers of rows may differ, unless `causal` is `TRUE` or
#'   `positions` is given.
#' @param v A matrix of values, with one row for each key.
#' @inheritParams feature_map
#' @param rotary Whether to rotate. If `FALSE`, `positions` and the arguments
#'   after it have no effect.
#' @param causal If `TRUE`, both sums stop at row \eqn{n = m}.
#' @param positions The position of each row of `q` and `k`, or one for all. The
#'   default is 0, 1, 2, and so on.
#' @param base,layout,rotary_dim,scaling As in [rope()]. They apply to the
#'   features that `phi` returns.
#' @returns A matrix with the rows of `q` and the columns of `v`, and their
#'   names.
#' @inherit rope references
#' @examples
#' q <- matrix(sin(1:20), nrow = 5)
#' k <- matrix(cos(1:20), nrow = 5)
#' v <- matrix(1:10, nrow = 5)
#' linear_attention(q, k, v)
#'
#' # The same, by way of the length x length matrix of weights.
#' fq <- feature_map(q)
#' fk <- feature_map(k)
#' rope(fq) %*% t(rope(fk)) %*% v / rowSums(fq %*% t(fk))
#'
#' linear_attention(q, k, v, phi = function(x) exp(c(x, -x)), causal = TRUE)
#' @export
linear_attention <- function(q, k, v, phi = "elu", rotary = TRUE,
                             causal = FALSE, positions = NULL, base = 10000,
                             layout = c("interleaved", "half"),
                             rotary_dim = NULL, scaling = NULL) {
  q <- check_attention_matrix(q)
  k <- check_attention_matrix(k)
  v <- check_attention_matrix(v)
  phi <- check_phi(phi)
  rotary <- check_flag(rotary)
  causal <- check_flag(causal)
  check_attention_shapes(q, k, v, causal || (rotary && !is.null(positions)))
  positions <- check_positions(if (rotary) positions, max(nrow(q), nrow(k)))
  if (is.function(phi)) {
    q <- map_rows(q, phi, "q")
    k <- map_rows(k, phi, "k")
    check_same_count(ncol(q), ncol(k), "q", "k", "features after `phi`")
    phi <- "identity"
  }
  options <- if (rotary) {
    check_rope(ncol(q), positions, base, layout, rotary_dim, scaling)
  }
  names <- dimnames_or_null(rownames(q), colnames(v))
  native(cpp_linear_attention(
    q, k, v, phi, options, positions, causal, names, thread_count()
  ))
}

check_attention_matrix <- function(x, arg = caller_arg(x),
                                   call = caller_env()) {
  values <- check_features(x, arg, call)
  if (!is.matrix(x) || nrow(x) == 0) {
    abort_argument(x, "a matrix with at least one row", arg, call)
  }
  values
}

check_attention_shapes <- function(q, k, v, aligned, call = caller_env()) {
  check_same_count(ncol(q), ncol(k), "q", "k", "columns", call)
  check_same_count(nrow(k), nrow(v), "k", "v", "rows", call)
  if (aligned) {
    what <- "rows to be causal or to share `positions`"
    check_same_count(nrow(q), nrow(k), "q", "k", what, call)
  }
}

check_same_count <- function(a, b, a_arg, b_arg, what, call = caller_env()) {
  if (a != b) {
    abort_gyre("input", c(
      "{.arg {a_arg}} and {.arg {b_arg}} must have the same number of {what}.",
      x = "They have {a} and {b}."
    ), call = call)
  }
}
