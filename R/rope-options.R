# Returns the options that C++ needs to turn `width` features to `positions`.
check_rope <- function(width, positions, base, layout, rotary_dim, scaling,
                       call = caller_env()) {
  list(
    rotary_dim = check_rotary_dim(rotary_dim, width, call),
    base = check_number(base, above = 0, call = call),
    layout = check_choice(layout, c("interleaved", "half"), call = call),
    scaling = check_rope_scaling(scaling, call = call),
    length = max(positions, 0) + 1
  )
}

check_rotary_dim <- function(rotary_dim, width, call) {
  if (width == 1 || (is.null(rotary_dim) && width %% 2 == 1)) {
    abort_gyre("input", c(
      "RoPE turns features in pairs, so it cannot turn {width} feature{?s}.",
      i = if (width > 1) "Set {.code rotary_dim = {width - 1L}} to skip one."
    ), call = call)
  }
  count <- check_count(rotary_dim %||% width, 2, width, "rotary_dim", call)
  if (count %% 2 == 1) {
    abort_argument(rotary_dim, "even", "rotary_dim", call)
  }
  count
}

# Returns `count` doubles.
check_positions <- function(positions, count, call = caller_env()) {
  native(cpp_require_memory(8 * count, "The positions"), call)
  if (is.null(positions)) {
    return(seq_len(count) - 1)
  }
  check_sequence(positions, call = call)
  if (!length(positions) %in% c(1, count)) {
    abort_gyre("input", c(
      "{.arg positions} must have one value for each row, or one for all.",
      x = "It has {length(positions)} value{?s} for {count} row{?s}."
    ), call = call)
  }
  rep_len(check_finite(positions, call = call), count)
}

# No default is safe for an array: either order of length and heads is common.
check_along <- function(along, dimensions, call = caller_env()) {
  if (is.null(along) && dimensions > 2) {
    abort_gyre("input", c(
      "{.arg along} must say which dimension of {.arg x} holds the positions.",
      i = "For batch x length x width, use {.code along = 2}."
    ), call = call)
  }
  along <- check_count(along %||% 1, arg = "along", call = call)
  if (along >= dimensions) {
    wanted <- sprintf("below %d, the dimension of the features", dimensions)
    abort_argument(along, wanted, "along", call)
  }
  along
}
