# How the texts' names reach a data frame of results.

# `text_id` is each row's text. Row names must be distinct, and a text with no
# name goes by its number.
named_frame <- function(columns, names, text_id = seq_along(names)) {
  frame <- list2DF(lapply(columns, unname))
  if (length(names) > 0) {
    names <- names[text_id]
    unnamed <- is.na(names) | !nzchar(names)
    row.names(frame) <- make.unique(replace(names, unnamed, text_id[unnamed]))
  }
  frame
}

# Where a text may have several rows, its name follows `text_id`, unchanged.
with_name_column <- function(columns, names) {
  name <- if (!is.null(names)) list(name = names[columns$text_id])
  list2DF(append(columns, name, after = 1))
}
