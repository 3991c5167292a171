#' Rotary position embedding
#'
#' `rope()` turns the features of each row in pairs, by angles that grow with
#' the row's position. The dot product of two turned rows then depends on their
#' positions only through the distance between them. `rope_matrix()` gives the
#' same rotation as a matrix.
#'
#' At position \eqn{m}, pair \eqn{i = 0, 1, \dots} turns counter-clockwise by
#' \eqn{m \theta_i}, where \eqn{\theta_i = \mathrm{base}^{-2i/r}}{\theta_i =
#' base^(-2i/r)} and \eqn{r} is `rotary_dim`:
#' \deqn{(a, b) \mapsto (a \cos m\theta_i - b \sin m\theta_i,\;
#'   a \sin m\theta_i + b \cos m\theta_i)}{(a, b) ->
#'   (a cos(m \theta_i) - b sin(m \theta_i),
#'   a sin(m \theta_i) + b cos(m \theta_i))}
#'
#' `rope_matrix()` is for row vectors: `x %*% rope_matrix(ncol(x), m)` equals
#' `rope(x, positions = m)`. Its transpose has the blocks that the paper writes
#' for column vectors.
#'
#' @section Scaling:
#' A scaling slows the rotation, so that a model can read text longer than it
#' was trained on. It is a list with Hugging Face's field names: a `rope_type`
#' (or `type`), a `factor` \eqn{s}, and for every type but `"linear"` the
#' trained length \eqn{L_0} as `original_max_position_embeddings`.
#'
#' * `"linear"` divides every frequency \eqn{\theta_i} by \eqn{s}.
#' * `"dynamic"` (dynamic NTK) changes nothing up to the trained length. Past
#'   it, the base is multiplied by \eqn{(s L / L_0 - s + 1)^{r / (r - 2)}},
#'   where \eqn{L} is the call's largest position plus one. So the angles of
#'   every row depend on that position: turn queries and keys with the same one.
#' * `"yarn"` keeps the pairs that make more than `beta_fast` (default 32) full
#'   turns in the trained length, divides by \eqn{s} the frequency of those that
#'   make fewer than `beta_slow` (1), and blends those between. `truncate`
#'   (`TRUE`) rounds the two limits outwards to whole pairs. The turned features
#'   are multiplied by `attention_factor` (\eqn{1 + 0.1 \log s}, and at least
#'   1). It needs a `base` above 1.
#' * `"llama3"` does likewise with the limits `high_freq_factor` (4) and
#'   `low_freq_factor` (1). It blends by the number of turns, and does not
#'   multiply the features.
#'
#' Any other field is an error.
#'
#' @param x Finite numbers: a matrix with one row a position, a vector (one
#'   row), or an array whose last dimension holds the features.
#' @param positions Any finite numbers: one for each row (or each index along
#'   `along`), or one for all. The default is 0, 1, 2, and so on.
#' @param base A positive number. The larger it is, the slower the later pairs
#'   turn.
#' @param layout Which features form a pair. `"interleaved"` pairs neighbours,
#'   as RoFormer does. `"half"` pairs the first half of the turned features with
#'   the second, as Llama does.
#' @param rotary_dim How many of the leading features turn: an even number. The
#'   rest stay as they are. The default is all.
#' @param scaling `NULL`, or a list as the section Scaling describes.
#' @param along The dimension of `x` along which the positions run. An array of
#'   more than two dimensions must state it: 2 for batch x length x width.
#' @param d The number of features.
#' @param position One finite number.
#' @returns `rope()` returns doubles with the dimensions and names of `x`.
#'   `rope_matrix()` returns a `d` x `d` matrix.
#' @references Su and others (2021), "RoFormer: Enhanced Transformer with Rotary
#'   Position Embedding", \doi{10.48550/arXiv.2104.09864}.
#' @seealso [linear_attention()]
#' @examples
#' x <- matrix(c(1, 0, 1, 0), nrow = 3, ncol = 4, byrow = TRUE)
#' rope(x)
#' all.equal(x %*% rope_matrix(4, 2), rope(x, positions = 2))
#'
#' # Only the distance between a query and a key matters.
#' q <- c(1, 2, 3, 4)
#' k <- c(4, 3, 2, 1)
#' sum(rope(q, 5) * rope(k, 2))
#' sum(rope(q, 105) * rope(k, 102))
#'
#' # Batch x length x width, stretched to four times the trained length.
#' yarn <- list(
#'   rope_type = "yarn", factor = 4, original_max_position_embeddings = 128
#' )
#' dim(rope(array(1, c(2, 512, 16)), along = 2, scaling = yarn))
#' @export
rope <- function(x, positions = NULL, base = 10000,
                 layout = c("interleaved", "half"), rotary_dim = NULL,
                 scaling = NULL, along = NULL) {
  x <- check_features(x)
  shape <- shape_of(x)
  along <- check_along(along, length(shape))
  positions <- check_positions(positions, shape[[along]])
  options <- check_rope(
    feature_count(x), positions, base, layout, rotary_dim, scaling
  )
  by_row <- spread_positions(positions, shape, along)
  native(cpp_rope(x, by_row, options, thread_count()))
}

#' @rdname rope
#' @export
rope_matrix <- function(d, position, base = 10000,
                        layout = c("interleaved", "half"), rotary_dim = NULL,
                        scaling = NULL) {
  d <- check_count(d, min = 2)
  position <- check_number(position)
  options <- check_rope(d, position, base, layout, rotary_dim, scaling)
  native(cpp_rope_matrix(d, position, options, thread_count()))
}

# C++ sees an array as a matrix of its features, and takes a position a row.
spread_positions <- function(positions, shape, along) {
  if (length(shape) == 2) {
    return(positions)
  }
  rows <- prod(utils::head(shape, -1))
  rep_len(rep(positions, each = prod(shape[seq_len(along - 1)])), rows)
}
