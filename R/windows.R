# Long texts are covered by windows that fit the model.

# The most tokens that one input may have, special ones included.
input_limit <- function(model, max_length, call) {
  most <- model$config$max_position_embeddings
  if (!is.null(max_length)) {
    return(check_count(max_length, 1, most, "max_length", call))
  }
  min(most, model$sentence$max_length %||% model$tokenizer$max_length)
}

# Texts are tokenized about this many bytes at a time, so that memory does not
# grow with their number. Returns a list of row numbers, without the NAs.
text_slabs <- function(text, bytes = 2^18) {
  rows <- which(!is.na(text))
  slab <- cumsum(nchar(text[rows], "bytes") + 64) %/% bytes
  unname(split(rows, match(slab, unique(slab))))
}

# `tokens` is as tokenize() gives it, and a window holds `room` of them. Returns
# each window's `text`, its `first` token within `tokens`, and its `size`. The
# first `prefix` tokens of each text are left out, to be put before each window.
plan_windows <- function(tokens, room, long, prefix = 0L) {
  first <- first_of_each(tokens$lengths) + prefix
  size <- pmax(tokens$lengths - prefix, 0L)
  room <- room - prefix
  sizes <- as.list(pmin(size, room))
  if (long == "window") {
    for (i in which(size > room)) {
      words <- tokens$word[seq(first[[i]], length.out = size[[i]])]
      sizes[[i]] <- window_sizes(words, room)
    }
  }
  text <- rep.int(seq_along(sizes), lengths(sizes))
  size <- as.integer(unlist(sizes))
  before <- cumsum(size) - size
  list(
    text = text, size = size,
    first = first[text] + before - before[match(text, text)]
  )
}

# Windows of near-equal size, so that none is a scrap without context. Each ends
# with a whole word, unless that word fills half of it.
window_sizes <- function(words, room) {
  into_word <- sequence(rle(words)$lengths, from = 0L)
  sizes <- integer()
  done <- 0L
  while ((left <- length(words) - done) > room) {
    size <- as.integer(ceiling(left / ceiling(left / room)))
    split_off <- into_word[[done + size + 1L]]
    if (split_off < size / 2) size <- size - split_off
    sizes[[length(sizes) + 1L]] <- size
    done <- done + size
  }
  c(sizes, left)
}

# The windows' tokens as list(ids, lengths), each after its text's `prefix`.
window_tokens <- function(tokens, windows, prefix = 0L) {
  starts <- first_of_each(tokens$lengths)[windows$text]
  prefix <- pmin(prefix, tokens$lengths[windows$text])
  index <- sequence(rbind(prefix, windows$size), rbind(starts, windows$first))
  list(ids = tokens$ids[index], lengths = prefix + windows$size)
}

refuse_long_text <- function(lengths, rows, limit, call) {
  long <- match(TRUE, lengths > limit)
  if (!is.na(long)) {
    abort_gyre("input", c(
      "{.code text[{rows[[long]]}]} has {lengths[[long]]} tokens, and the model
       takes {limit}.",
      i = "Use {.code long = \"window\"} to cover all of it."
    ), call = call)
  }
}

check_room <- function(limit, taken, call) {
  if (limit <= taken) {
    abort_gyre("input", c(
      "An input of {limit} token{?s} leaves no room for text.",
      x = "Special tokens and any prompt take {taken}."
    ), call = call)
  }
}

# `input` is as add_special_tokens() gives it. Returns a batch for C++.
text_batch <- function(model, input, call) {
  config <- model$config
  outside <- input$ids[input$ids >= config$vocab_size]
  if (length(outside) > 0 || any(input$type_ids >= config$type_vocab_size)) {
    abort_gyre("model", c(
      "The tokenizer does not fit the model.",
      x = if (length(outside) > 0) {
        "It gives the id {outside[[1]]}, and {.arg vocab_size} is
         {config$vocab_size}."
      } else {
        "It gives more segments than {.arg type_vocab_size} allows."
      }
    ), call = call)
  }
  c(input, list(positions = sequence(input$lengths, from = 0L)))
}
