# Checking a tokenizer and building its C++ form take milliseconds, so the last
# few are kept. The key is the whole value: an edited tokenizer is a new one,
# and identical() answers at once for an object that it is given twice.
tokenizer_cache_size <- 8

# Returns the checked `tokenizer`, and `compiled`, its C++ form.
prepare_tokenizer <- function(tokenizer, call = caller_env()) {
  cache <- the$tokenizers
  hit <- Position(function(entry) identical(entry$key, tokenizer), cache)
  entry <- if (is.na(hit)) compile_tokenizer(tokenizer, call) else cache[[hit]]
  entry$key <- tokenizer
  others <- setdiff(seq_along(cache), hit)
  cache <- c(list(entry), cache[others])
  the$tokenizers <- cache[seq_len(min(length(cache), tokenizer_cache_size))]
  entry
}

compile_tokenizer <- function(tokenizer, call) {
  tokenizer <- check_tokenizer(tokenizer, call)
  learn_characters(tokenizer$vocab[tokenizer$added_tokens$id + 1L])
  compiled <- native(cpp_compile_tokenizer(tokenizer), call)
  list(tokenizer = tokenizer, compiled = compiled)
}
