# BERT's tokenizer. Each setting comes from tokenizer_config.json, failing that
# from tokenizer.json, and failing that from BERT's own.

# `json` is the parsed tokenizer.json, or NULL.
assemble_bert_tokenizer <- function(pieces, json, config, jieba) {
  parts <- json %||% bert_parts(pieces)
  parts$added <- NULL # `config` has those that count
  parts$normalizer <- override_normalizer(parts$normalizer, config$normalizer)
  config <- with_default_roles(config, c(
    unk = parts$unknown, sep = "[SEP]", pad = "[PAD]", cls = "[CLS]",
    mask = "[MASK]"
  ))
  needed <- function(role) {
    check_string(config$named[[role]]$content, paste0(role, "_token"), NULL)
  }
  parts$unknown <- needed("unk")
  parts <- if (jieba) with_jieba(parts) else parts
  tokenizer <- assemble_tokenizer(parts, config)
  ends <- token_id(c(needed("cls"), needed("sep")), tokenizer$vocab)
  if (!all(ends %in% tokenizer$template$single$id)) {
    tokenizer$template <- bert_template(ends[[1]], ends[[2]])
  }
  tokenizer
}

bert_parts <- function(pieces) {
  list(
    pieces = pieces,
    unknown = "[UNK]",
    normalizer = bert_normalizer(lowercase = !is_cased(pieces)),
    pre_tokenizer = list(type = "BertPreTokenizer"),
    prefix = "##",
    max_word_length = 100L,
    decoder = list(type = "WordPiece", prefix = "##", cleanup = TRUE)
  )
}

bert_normalizer <- function(lowercase, clean = TRUE) {
  list(
    type = "BertNormalizer", clean_text = clean, handle_chinese_chars = clean,
    strip_accents = lowercase, lowercase = lowercase
  )
}

# Lower-cased text could never give a capitalised word. Cased vocabularies are
# 14% to 26% such words; the margin is for a few that were added later.
is_cased <- function(pieces) {
  capitalised <- stringi::stri_detect_regex(pieces, r"(^\p{Lu}\p{Ll})")
  sum(capitalised) > length(pieces) / 100
}

# Accents go with the case, unless a file has parted the two.
override_normalizer <- function(normalizer, stated) {
  normalizer <- normalizer %||% bert_normalizer(FALSE, clean = FALSE)
  if (normalizer$type != "BertNormalizer") {
    return(normalizer)
  }
  if (normalizer$strip_accents == normalizer$lowercase) {
    stated$strip_accents <- stated$strip_accents %||% stated$lowercase
  }
  replace(normalizer, names(stated), stated)
}

# The tokenizer.json of a word-level RoFormer cannot say that it is one.
with_jieba <- function(parts) {
  if (parts$normalizer$type != "BertNormalizer") {
    abort_component("word-level normalizer", parts$normalizer$type)
  }
  parts$pre_tokenizer <- list(type = "Jieba")
  parts$normalizer$clean_text <- TRUE
  parts$normalizer$handle_chinese_chars <- FALSE
  parts
}
