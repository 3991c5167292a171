#' XLNet's two-stream attention masks
#'
#' XLNet predicts a sequence's tokens in a chosen order. Its content stream lets
#' a position see itself and the positions before it in that order. Its query
#' stream, which makes the prediction, sees only those before.
#'
#' @param perm The order: a permutation of the positions 0 to T - 1.
#' @returns A list of two T x T matrices of doubles, `content` and `query`. A 1
#'   means that the row's position may see the column's, and a 0 that it may
#'   not. Position 0 is row and column 1.
#' @inherit morie_geron_xlnet references
#' @seealso [morie_geron_xlnet()]
#' @examples
#' morie_geron_permutation_masks(c(2, 0, 1))
#'
#' # Left to right gives the usual causal mask.
#' morie_geron_permutation_masks(0:3)$content
#' @export
morie_geron_permutation_masks <- function(perm) {
  native(cpp_require_memory(mask_bytes(length(perm)), "The masks for `perm`"))
  perm <- check_permutation(perm)
  native(cpp_permutation_masks(perm, thread_count()))
}

mask_bytes <- function(length) {
  2 * 8 * length^2
}

check_permutation <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_sequence(x, arg, call)
  if (!is.numeric(x) || length(x) == 0) {
    abort_argument(x, "a permutation of 0 to T - 1", arg, call)
  }
  if (setequal(x, seq_along(x))) {
    abort_gyre("input", c(
      "{.arg {arg}} must count positions from 0, not from 1.",
      i = "To convert it, subtract 1."
    ), call = call)
  }
  order <- check_ids(x, length(x), arg, call)
  again <- anyDuplicated(order)
  if (again > 0) {
    abort_gyre("input", c(
      "{.arg {arg}} must hold each of 0 to {length(x) - 1L} once.",
      x = "{.code {element_name(x, again, arg)}} repeats {order[[again]]}."
    ), call = call)
  }
  order
}
