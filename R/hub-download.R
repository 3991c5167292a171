# A file's etag, and its size if the server tells. For a large file both are on
# the redirect to its storage, whose own etag is no checksum.
request_metadata <- function(url, what, call) {
  seconds <- hub_timeout("HF_HUB_ETAG_TIMEOUT", call)
  headers <- hub_request(
    url, c(within_seconds(seconds), nobody = TRUE), what, call,
    enough = function(linked) all(linked_headers %in% names(linked))
  )
  etag <- headers[["x-linked-etag"]] %||% headers[["etag"]] %||% ""
  etag <- gsub("^W/|\"", "", etag, useBytes = TRUE)
  if (!is_hash(etag)) {
    abort_answer("It gives no valid checksum for {what}.", call)
  }
  size <- headers[["x-linked-size"]] %||% headers[["content-length"]]
  list(url = url, what = what, etag = etag, size = header_number(size) %||% NA)
}

linked_headers <- c("x-linked-etag", "x-linked-size")

download_file <- function(repository, file, call) {
  repo <- repository$repo
  what <- file_label(repository, file)
  if (hub_offline()) abort_offline(what, call)
  parts <- c(path_parts(repo), "resolve", repository$commit, path_parts(file))
  url <- hub_url(parts, call)
  remote <- with_retries(function() request_metadata(url, what, call), call)
  store_file(repository, file, remote$etag, call, function(path) {
    with_retries(function() download_verified(remote, file, path, call), call)
  })
}

download_verified <- function(remote, label, path, call) {
  size <- download_bytes(remote, label, path, call)
  if (!isTRUE(file.size(path) == size)) abort_unwritable(path, call)
  if (isTRUE(size < remote$size)) {
    abort_connection(paste("It closed before the end of", remote$what), call)
  }
  if (!matches_etag(path, remote$etag, call)) abort_damaged(remote, call)
}

# Returns the number of bytes that came.
download_bytes <- function(remote, label, path, call) {
  output <- to_cache(file(path, "wb"), path, call)
  on.exit(suppressWarnings(close(output)))
  bar <- cli::cli_progress_bar(label, type = "download", total = remote$size)
  size <- 0
  options <- unless_stalled(hub_timeout("HF_HUB_DOWNLOAD_TIMEOUT", call))
  hub_request(remote$url, options, remote$what, call, function(bytes) {
    size <<- size + length(bytes)
    if (isTRUE(size > remote$size)) abort_damaged(remote, call)
    to_cache(writeBin(bytes, output), path, call)
    cli::cli_progress_update(set = size, id = bar)
  })
  size
}

abort_damaged <- function(remote, call) {
  abort_gyre("download", c(
    "The download of {remote$what} does not match its size or checksum.",
    i = "It was discarded. Try again, and if this recurs check any mirror or
         proxy."
  ), call = call)
}
