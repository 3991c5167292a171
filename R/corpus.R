# A corpus is one integer vector: the token ids of all its texts, end to end.

read_corpus <- function(model, text, files, separate, call) {
  if (is.null(text) == is.null(files)) {
    abort_gyre("input", "Give either {.arg text} or {.arg files}.", call = call)
  }
  separator <- if (separate) role_id(model$tokenizer, "sep", call)
  ids_of <- function(text) {
    rows <- text_slabs(nchar(text, "bytes", keepNA = TRUE))
    unlist(lapply(rows, \(rows) join_texts(model, text[rows], separator, call)))
  }
  ids <- if (is.null(files)) {
    ids_of(check_text(text, call = call))
  } else {
    if (!is.character(files)) abort_argument(files, "paths", "files", call)
    paths <- lapply(files, check_path, "files", call)
    lapply(paths, check_readable, call)
    unlist(lapply(paths, map_lines, ids_of, call))
  }
  if (length(ids) < 2) {
    abort_gyre("input", "The corpus has fewer than two tokens.", call = call)
  }
  ids
}

join_texts <- function(model, text, separator, call) {
  tokens <- tokenize(model$tokenizer, text, call = call)
  if (is.null(separator)) {
    return(tokens$ids)
  }
  lengths <- tokens$lengths[tokens$lengths > 0]
  ids <- rep.int(separator, sum(lengths + 1L))
  replace(ids, -cumsum(lengths + 1L), tokens$ids)
}

# Joins work(lines) over a UTF-8 file, of which only a part is ever in memory.
map_lines <- function(path, work, call) {
  connection <- file(normalizePath(path), "r", encoding = "native.enc")
  on.exit(close(connection))
  results <- list()
  done <- 0
  repeat {
    lines <- readLines(
      connection, 10000,
      warn = FALSE, encoding = "UTF-8", skipNul = TRUE
    )
    if (length(lines) == 0) {
      return(unlist(results))
    }
    bad <- match(FALSE, validUTF8(lines))
    if (!is.na(bad)) {
      abort_gyre("file", c(
        "Line {format(done + bad, scientific = FALSE)} of {.file {path}} is not
         UTF-8 text.",
        i = "Save the file as UTF-8."
      ), call = call)
    }
    # This also drops a byte-order mark.
    results[[length(results) + 1]] <- work(stringi::stri_enc_toutf8(lines))
    done <- done + length(lines)
  }
}
