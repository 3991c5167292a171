# `algorithm` is "sha1", "sha256" or "portable sha256".
file_digest <- function(path, algorithm, prefix = raw(), call = caller_env()) {
  native(cpp_file_digest(enc2native(path), prefix, algorithm), call)
}

# The Hub's etag is the SHA-256 of a large file's bytes, and git's object id
# for a small one. Git hashes a header first, with SHA-1 or SHA-256.
matches_etag <- function(path, etag, call = caller_env()) {
  algorithm <- if (nchar(etag) == 64) "sha256" else "sha1"
  header <- c(charToRaw(sprintf("blob %.0f", file.size(path))), as.raw(0))
  matches <- function(prefix) file_digest(path, algorithm, prefix, call) == etag
  (algorithm == "sha256" && matches(raw())) || matches(header)
}
