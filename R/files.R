check_readable <- function(path, call) {
  if (!utils::file_test("-f", path) || file.access(path, 4) != 0) {
    abort_gyre("file", "Cannot read {.file {path}}.", call = call)
  }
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
    rapply(x, exact_number, "numeric", how = "replace"),
    auto_unbox = TRUE, null = "null", json_verbatim = TRUE, pretty = TRUE
  )
  writeBin(charToRaw(enc2utf8(paste0(json, "\n"))), path)
}

# jsonlite stops at 15 digits, and some doubles need 17.
exact_number <- function(x) {
  short <- sprintf("%.15g", x)
  text <- ifelse(as.double(short) == x, short, sprintf("%.17g", x))
  structure(
    if (length(x) == 1) text else sprintf("[%s]", toString(text)),
    class = "json"
  )
}

# A path that the locale cannot spell goes to the system as its UTF-8 bytes.
check_path <- function(x, arg = caller_arg(x), call = caller_env()) {
  path <- check_string(x, arg, call)
  marked <- Encoding(path) != "unknown"
  if (marked && is.na(iconv(enc2utf8(path), "UTF-8", ""))) {
    path <- rawToChar(charToRaw(enc2utf8(path)))
  }
  path
}
