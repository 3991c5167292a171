# A progress bar over the bytes of `text`, for as long as `frame` runs. Returns
# function(rows, tokens), which gives a function that counts that slab's tokens.
text_progress <- function(name, text, frame = caller_env()) {
  bytes <- nchar(text, "bytes") + 1
  bar <- cli::cli_progress_bar(
    name,
    total = sum(bytes[!is.na(text)]), auto_terminate = FALSE, .envir = frame
  )
  function(rows, tokens) {
    per_token <- sum(bytes[rows]) / max(tokens, 1)
    \(done) cli::cli_progress_update(done * per_token, id = bar, .envir = frame)
  }
}
