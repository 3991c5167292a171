# From what the files say to a tokenizer.

assemble_bert_tokenizer <- function(pieces, config, jieba) {
  defaults <- parse_named_tokens(list(
    unk_token = "[UNK]", sep_token = "[SEP]", pad_token = "[PAD]",
    cls_token = "[CLS]", mask_token = "[MASK]"
  ))
  config$named <- replace(defaults, names(config$named), config$named)
  needed <- function(role) {
    check_string(config$named[[role]]$content, paste0(role, "_token"), NULL)
  }
  parts <- bert_parts(config$normalizer, jieba)
  parts <- c(parts, list(pieces = pieces, unknown = needed("unk")))
  tokenizer <- assemble_tokenizer(parts, config)
  id <- function(role) token_id(needed(role), tokenizer$vocab)
  tokenizer$template <- bert_template(id("cls"), id("sep"))
  tokenizer
}

# What transformers' classes fix, whatever tokenizer.json says.
bert_parts <- function(normalizer, jieba) {
  normalizer$handle_chinese_chars <- normalizer$handle_chinese_chars && !jieba
  list(
    normalizer = normalizer,
    pre_tokenizer = list(type = if (jieba) "Jieba" else "BertPreTokenizer"),
    prefix = "##",
    max_word_length = 100L,
    decoder = list(type = "WordPiece", prefix = "##", cleanup = TRUE)
  )
}

# `parts` is shaped like the result of `parse_tokenizer_json()`.
assemble_tokenizer <- function(parts, config) {
  named <- drop_null(config$named)
  named <- named[order(match(names(named), token_roles))]
  listed <- c(parts$added, sort_by_id(config$added))
  tokens <- add_tokens(parts$pieces, with_specials(listed, named, config$extra))
  new_tokenizer(
    vocab = tokens$vocab,
    special_tokens = token_contents(named),
    added_tokens = tokens$added_tokens,
    normalizer = parts$normalizer,
    pre_tokenizer = parts$pre_tokenizer,
    subwords = wordpiece_stage(parts),
    template = parts$template,
    decoder = parts$decoder,
    max_length = config$max_length
  )
}

# A special token that is listed keeps the flags that the list gives it.
with_specials <- function(listed, named, extra) {
  listed <- lapply(listed, function(token) {
    token$special <- token$special || token$content %in% token_contents(named)
    token
  })
  specials <- c(named, extra)
  content <- token_contents(specials)
  unlisted <- !content %in% token_contents(listed) & !duplicated(content)
  c(listed, specials[unlisted])
}

wordpiece_stage <- function(parts) {
  unknown_id <- token_id(parts$unknown, parts$pieces)
  if (is.na(unknown_id)) {
    abort_gyre(
      "input", "The vocabulary lacks the unknown token {.val {parts$unknown}}.",
      call = NULL
    )
  }
  list(
    type = "WordPiece",
    size = length(parts$pieces),
    unknown_id = unknown_id,
    prefix = parts$prefix,
    max_word_length = parts$max_word_length
  )
}
