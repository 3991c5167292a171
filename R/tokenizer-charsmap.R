# SentencePiece's table of replacements, in base64: the size in bytes of a trie,
# the trie's 32-bit units, and the replacements, each ended by a NUL.

check_precompiled <- function(x) {
  charsmap <- string_field(x, "precompiled_charsmap")
  unpack_charsmap(charsmap)
  list(precompiled_charsmap = charsmap)
}

# Returns `units`, `replacements`, and those again as the string `text`.
unpack_charsmap <- function(base64) {
  bytes <- tryCatch(jsonlite::base64_dec(base64), error = function(e) raw())
  integers <- function(n) readBin(bytes, "integer", n, endian = "little")
  size <- integers(1)
  if (!isTRUE(size > 0 & size %% 4 == 0 & size <= length(bytes) - 4)) {
    abort_charsmap()
  }
  replacements <- bytes[-seq_len(4 + size)]
  text <- rawToChar(replacements[replacements != 0])
  if (!validUTF8(text)) {
    abort_charsmap()
  }
  units <- integers(1 + size / 4)[-1]
  list(units = units, replacements = replacements, text = text)
}

abort_charsmap <- function() {
  message <- "{.arg precompiled_charsmap} is cut short or damaged."
  abort_gyre("input", message, call = NULL)
}
