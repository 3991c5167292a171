# forward()'s inputs for XLNet's two streams and its memory.

add_xlnet_inputs <- function(batch, model, call, given) {
  if (model$family != "xlnet") {
    for (name in names(given)[lengths(given) > 0]) {
      abort_gyre("input", "{.arg {name}} is only for XLNet.", call = call)
    }
    return(batch)
  }
  if (!is.null(given$query_mask) && !is.null(given$order)) {
    abort_gyre(
      "input", "Give {.arg query_mask} or {.arg order}, not both.",
      call = call
    )
  }
  batch$targets <- locate_tokens(given$targets, batch, "targets", call)
  batch$query_masks <- real_masks(given$query_mask, batch, call)
  if (is.null(batch$query_masks)) {
    order <- locate_tokens(given$order, batch, "order", call)
    batch$ranks <- rank_tokens(batch, order, batch$targets)
  }
  batch$memory <- check_memory(given$memory, model, length(batch$lengths), call)
  batch$reversed <- if (model$config$bi_data) second_half(batch$lengths, call)
  batch
}

# `x` holds positions in the padded input. Returns their `places` among their
# sequences' real tokens, their `index` in the batch, and each sequence's count.
locate_tokens <- function(x, batch, arg, call) {
  if (is.null(x)) {
    return(NULL)
  }
  count <- length(batch$lengths)
  lengths <- sequence_widths(x, arg, call)
  columns <- flatten_ids(x, lengths, max(batch$widths), arg, call)
  if (is.atomic(x) && !is.matrix(x)) {
    lengths <- rep.int(lengths, count)
    columns <- rep.int(columns, count)
  }
  check_row_count(length(lengths), count, arg, call)
  row <- rep.int(seq_len(count), lengths)
  real_row <- rep.int(seq_len(count), batch$lengths)
  index <- match(row + count * as.double(columns), real_row + count * as.double(batch$columns))
  bad <- match(TRUE, is.na(index) | duplicated(index))
  if (!is.na(bad)) {
    abort_gyre("input", c(
      "{.arg {arg}} must name real tokens, once each.",
      x = "In sequence {row[[bad]]}, position {columns[[bad]]} is
           {if (is.na(index[[bad]])) 'padding' else 'repeated'}."
    ), call = call)
  }
  places <- index - first_of_each(batch$lengths)[row]
  list(places = places, index = index, lengths = lengths)
}

check_row_count <- function(given, count, arg, call) {
  if (given != count) {
    abort_gyre(
      "input", "{.arg {arg}} is for {given} sequence{?s}, and there {cli::qty(count)}{?is/are} {count}.",
      call = call
    )
  }
}

# Context has rank 0. With no order, the targets share the rank after it.
rank_tokens <- function(batch, order, targets) {
  ranks <- integer(length(batch$ids))
  if (is.null(order)) {
    replace(ranks, targets$index, 1L)
  } else {
    replace(ranks, order$index, sequence(order$lengths))
  }
}

# A logical matrix for each sequence, over its real tokens.
real_masks <- function(mask, batch, call) {
  if (is.null(mask)) {
    return(NULL)
  }
  count <- length(batch$lengths)
  masks <- if (is.list(mask)) {
    mask
  } else if (length(dim(mask)) == 3) {
    asplit(mask, 1)
  } else {
    rep(list(mask), count)
  }
  check_row_count(length(masks), count, "query_mask", call)
  columns <- split(batch$columns + 1L, rep.int(seq_len(count), batch$lengths))
  Map(masks, batch$widths, columns, f = function(mask, width, real) {
    if (!identical(dim(mask), c(width, width))) {
      wanted <- sprintf("a %d x %d matrix", width, width)
      abort_argument(mask, wanted, "query_mask", call)
    }
    check_ids(mask_as_numbers(mask), 2L, "query_mask", call)
    mask[real, real, drop = FALSE] == 1
  })
}

check_memory <- function(memory, model, count, call) {
  if (is.null(memory)) {
    return(NULL)
  }
  sizes <- sizes_of(model)
  longest <- if (is.list(memory) && length(memory) > 0) dim(memory[[1]])[2]
  fits <- function(x) {
    is.double(x) && identical(dim(x), c(count, longest, sizes$width)) &&
      all(is.finite(x))
  }
  if (length(memory) != sizes$layers || !all(vapply(memory, fits, TRUE))) {
    abort_gyre("input", c(
      "{.arg memory} does not fit this model and batch.",
      i = "It must be {sizes$layers} finite array{?s} of {count} x length x
           {sizes$width}, as {.code keep_memory = TRUE} returns it."
    ), call = call)
  }
  lengths <- attr(memory, "lengths") %||% rep.int(longest, count)
  check_row_count(length(lengths), count, "memory", call)
  list(states = memory, lengths = check_ids(lengths, longest + 1L, "memory", call))
}

second_half <- function(rows, call) {
  if (length(rows) %% 2 == 1) {
    abort_gyre("input", c(
      "With {.arg bi_data}, a batch must have an even number of sequences.",
      i = "Turn it off with {.code update(model, bi_data = FALSE)}."
    ), call = call)
  }
  seq_along(rows) > length(rows) / 2
}
