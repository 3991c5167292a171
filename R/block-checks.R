# Checks on the numbers that the building blocks take.

# Finite numbers of any shape, as doubles. Doubles are not copied.
check_finite <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.numeric(x)) {
    abort_argument(x, "numeric", arg, call)
  }
  native(cpp_require_memory(8 * length(x), "Input of this size"), call)
  values <- as_plain_double(x)
  bad <- native(cpp_first_non_finite(values, thread_count(call)), call)
  if (bad > 0) {
    abort_gyre("input", c(
      "{.arg {arg}} must be finite numbers.",
      x = "{.code {element_name(x, bad, arg)}} is {describe(values[[bad]])}."
    ), call = call)
  }
  values
}

# A class may store its numbers in its own way, so it does the converting.
as_plain_double <- function(x) {
  if (is.double(x) && !is.object(x)) {
    return(x)
  }
  if (is.null(dim(x))) {
    stats::setNames(as.double(x), names(x))
  } else {
    array(as.double(x), dim(x), dimnames(x))
  }
}

# A vector is one row, and features come last.
shape_of <- function(x) {
  if (length(dim(x)) > 1) dim(x) else c(1L, length(x))
}

feature_count <- function(x) {
  shape <- shape_of(x)
  shape[[length(shape)]]
}

check_features <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (is.data.frame(x)) {
    abort_gyre("input", c(
      "{.arg {arg}} must be numeric, not a data frame.",
      i = "Convert it with {.fn as.matrix}."
    ), call = call)
  }
  values <- check_finite(x, arg, call)
  if (feature_count(values) == 0) {
    abort_gyre(
      "input", "{.arg {arg}} must have at least one feature.",
      call = call
    )
  }
  values
}

# A matrix of several sequences must not pass for one long sequence.
check_sequence <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (sum(dim(x) > 1) > 1) {
    abort_gyre("input", c(
      "{.arg {arg}} must be a vector.",
      x = "Its dimensions are {paste(dim(x), collapse = ' x ')}."
    ), call = call)
  }
  x
}
