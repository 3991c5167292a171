check_readable <- function(path, call) {
  if (!utils::file_test("-f", path) || file.access(path, 4) != 0) {
    abort_gyre("file", "Cannot read {.file {path}}.", call = call)
  }
}

# Evaluates checks of values that came from a file, and names it if one fails.
blame_file <- function(expr, path, call) {
  withCallingHandlers(expr, gyre_error_input = function(error) {
    abort_gyre(
      "file", "{.file {path}} has a bad value.",
      parent = error, call = call
    )
  })
}

# Text files are UTF-8, with or without a byte-order mark.
read_utf8 <- function(path, call = caller_env()) {
  check_readable(path, call)
  bytes <- readBin(path, "raw", file.size(path))
  if (!stringi::stri_enc_isutf8(bytes)) {
    abort_gyre("file", "{.file {path}} is not UTF-8 text.", call = call)
  }
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  stringi::stri_enc_toutf8(text)
}

# Objects and arrays both become lists, so that shapes survive a round trip.
read_json <- function(path, call = caller_env()) {
  text <- read_utf8(path, call)
  value <- tryCatch(jsonlite::parse_json(text), error = identity)
  if (rlang::is_condition(value) || !is.list(value)) {
    abort_gyre(
      "file", "{.file {path}} does not hold a JSON object or array.",
      parent = if (rlang::is_condition(value)) value, call = call
    )
  }
  value
}

write_json <- function(x, path) {
  json <- jsonlite::toJSON(
    x,
    auto_unbox = TRUE, null = "null", digits = I(17), pretty = TRUE
  )
  writeBin(charToRaw(enc2utf8(paste0(json, "\n"))), path)
}
