#' Apply a feature map to each row
#'
#' Computes \eqn{k'_i = \phi(k_i)} for each row \eqn{k_i} of `x`.
#' [linear_attention()] maps its queries and keys in this way.
#'
#' @param x Finite numbers: a matrix, or a vector (one row).
#' @param phi The name of a built-in map, or a function.
#'
#'   * `"elu"` is elu + 1: `x + 1` above zero and `exp(x)` below, so it is
#'     positive until `exp(x)` underflows, near -745.
#'   * `"relu"` is `pmax(x, 0)`.
#'   * `"identity"` changes nothing.
#'   * A function is called once for each row, with that row as a vector. It
#'     must return finite numbers: at least one, and as many for every row.
#' @returns A matrix with one row for each row of `x`, or a vector for a vector.
#'   Row names are kept. A function names the columns by its first result; the
#'   built-in maps keep their names.
#' @examples
#' feature_map(c(4, 7), function(k) c(2 * k[1], k[2] + 1))
#'
#' x <- rbind(c(-1, 2), c(0, -40))
#' feature_map(x, "elu")
#' feature_map(x, function(k) c(1, k, k^2))
#' @export
feature_map <- function(x, phi = "elu") {
  x <- check_features(x)
  if (length(dim(x)) > 2) {
    abort_argument(x, "a vector or a matrix", "x", environment())
  }
  phi <- check_phi(phi)
  if (!is.function(phi)) {
    return(native(cpp_feature_map(x, phi, thread_count())))
  }
  if (is.matrix(x)) map_rows(x, phi, "x") else map_rows(t(x), phi, "x")[1, ]
}

check_phi <- function(phi, call = caller_env()) {
  if (is.function(phi)) {
    return(phi)
  }
  if (!rlang::is_string(phi, c("elu", "relu", "identity"))) {
    wanted <- "\"elu\", \"relu\", \"identity\" or a function"
    abort_argument(phi, wanted, "phi", call)
  }
  as.character(phi)
}

map_rows <- function(x, phi, arg, call = caller_env()) {
  if (nrow(x) == 0) {
    return(x)
  }
  features <- colnames(x)
  map_row <- function(row, width = NULL) {
    k <- stats::setNames(x[row, ], features)
    check_mapped(phi(k), width, row, arg, call)
  }
  first <- map_row(1)
  native(cpp_require_memory(8 * nrow(x) * length(first), "The features"), call)
  out <- matrix(as.double(first), nrow(x), length(first), byrow = TRUE)
  dimnames(out) <- dimnames_or_null(rownames(x), names(first))
  for (row in seq_len(nrow(x))[-1]) {
    out[row, ] <- as.double(map_row(row, length(first)))
  }
  out
}

check_mapped <- function(value, width, row, arg, call) {
  fault <- if (!is.numeric(value) || length(value) == 0) {
    describe(value)
  } else if (!all(is.finite(value))) {
    describe(value[!is.finite(value)][[1]])
  } else if (!is.null(width) && length(value) != width) {
    sprintf("a length of %.0f, after %.0f for row 1", length(value), width)
  }
  if (!is.null(fault)) {
    abort_gyre("input", c(
      "{.arg phi} must return finite numbers, as many for every row.",
      x = "For row {row} of {.arg {arg}} it returned {fault}."
    ), call = call)
  }
  value
}

dimnames_or_null <- function(rows, columns) {
  if (!is.null(rows) || !is.null(columns)) list(rows, columns)
}
