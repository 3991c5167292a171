language_model <- function(name) {
  model <- read_model(fixture("language", name))
  model$tokenizer <- read_tokenizer(fixture("language"))
  model
}

language_figures <- function() {
  jsonlite::fromJSON(fixture("language", "expected.json"))
}

# Every way in which a model predicts from left to right.
forward_readers <- function() {
  xlnet <- language_model("xlnet")
  ordered <- update(xlnet, context_attention = "ordered")
  rotary <- tiny(head = "causal_lm", tokenizer = xlnet, vocab_size = 15)
  list(
    causal = language_model("causal"), rotary = rotary,
    xlnet = xlnet, ordered = ordered,
    one_way = update(xlnet, attn_type = "uni"),
    ordered_one_way = update(ordered, attn_type = "uni"),
    same_length = update(xlnet, attn_type = "uni", same_length = TRUE),
    ordered_same = update(ordered, attn_type = "uni", same_length = TRUE)
  )
}

plain_ids <- function(model, text) {
  encode_text(model, text, special_tokens = FALSE)$input_ids[[1]]
}

log_shares <- function(logits) {
  logits - log(sum(exp(logits)))
}

# XLNet's log-probabilities at `target` after the positions `seen`, all from 1.
xlnet_shares <- function(model, ids, target, seen, context = NULL) {
  mask <- matrix(0, length(ids), length(ids))
  mask[, seen] <- 1
  if (model$config$context_attention == "ordered") {
    mask[seen, seen] <- outer(seq_along(seen), seq_along(seen), ">")
  }
  memory <- if (length(context)) {
    ordered <- model$config$context_attention == "ordered"
    order <- if (ordered) seq_along(context) - 1
    forward(model, context, order = order, keep_memory = TRUE)$memory
  }
  out <- forward(
    model, ids,
    query_mask = mask, targets = target - 1, memory = memory
  )
  log_shares(out$logits[1, 1, ])
}

next_shares <- function(model, ids, context = NULL) {
  if (model$family == "xlnet") {
    xlnet_shares(model, c(ids, 0), length(ids) + 1, seq_along(ids), context)
  } else {
    logits <- forward(model, c(2, context, ids))$logits
    log_shares(logits[1, ncol(logits), ])
  }
}

allowed_shares <- function(model, ids, context = NULL) {
  replace(next_shares(model, ids, context)[1:12], c(1:3, 5), -Inf)
}

# One token at a time by forward(), with a draw for each.
by_forward <- function(model, prompt, draws, context = NULL, room = Inf) {
  seen <- utils::tail(plain_ids(model, prompt), room)
  written <- integer()
  for (draw in draws) {
    if (length(seen) > room) seen <- utils::tail(seen, ceiling(room / 2))
    shares <- exp(allowed_shares(model, seen, context))
    best <- order(-shares)
    id <- best[match(TRUE, cumsum(shares[best]) >= draw * sum(shares))] - 1L
    seen <- c(seen, id)
    written <- c(written, id)
  }
  trimws(paste0(prompt, decode_continuation(model$tokenizer, written)))
}
