# The files around the vocabulary, and which of them wins, as in transformers.

bert_tokenizer_classes <- paste0(
  c("Bert", "ConvBert", "DistilBert", "Electra", "MobileBert", "SqueezeBert"),
  "Tokenizer"
)

# "json" is the pipeline in tokenizer.json as it stands. The other recipes have
# default special tokens, and heed the settings in tokenizer_config.json.
class_recipe <- function(class) {
  name <- sub("Fast$", "", class)
  if (name %in% bert_tokenizer_classes) {
    return("bert")
  }
  switch(name,
    RoFormerTokenizer = "jieba",
    XLNetTokenizer = "xlnet",
    PreTrainedTokenizer = ,
    TokenizersBackend = "json",
    abort_component("tokenizer class", class)
  )
}

parse_recipe <- function(json) {
  if (!is.null(json[["tokenizer_class"]])) {
    class_recipe(string_field(json, "tokenizer_class"))
  }
}

parse_tokenizer_config <- function(json) {
  if (flag_field(json, "split_special_tokens", FALSE)) {
    abort_component("setting", "split_special_tokens")
  }
  decoder <- json[["added_tokens_decoder"]]
  c(parse_special_tokens(json), list(
    recipe = parse_recipe(json),
    normalizer = parse_stated_flags(json, c(
      handle_chinese_chars = "tokenize_chinese_chars",
      strip_accents = "strip_accents", lowercase = "do_lower_case"
    )),
    added = if (!is.null(decoder)) parse_added_tokens_decoder(decoder),
    max_length = parse_max_length(json)
  ))
}

parse_stated_flags <- function(json, fields) {
  lapply(fields[fields %in% names(drop_null(json))], flag_field, x = json)
}

parse_special_tokens <- function(json) {
  list(named = parse_named_tokens(json), extra = parse_extra_tokens(json))
}

# transformers writes 1e30 for no limit.
parse_max_length <- function(json) {
  limit <- json[["model_max_length"]] %||% json[["max_len"]] %||% Inf
  if (is.numeric(limit) && limit > .Machine$integer.max) {
    return(NULL)
  }
  check_count(limit, arg = "model_max_length", call = NULL)
}

read_tokenizer_config <- function(folder, added_in_json, call) {
  read <- function(name, parse) parse_json_file(folder, name, parse, call)
  config <- read("tokenizer_config.json", parse_tokenizer_config) %||%
    parse_tokenizer_config(list())
  if (!is.null(config$added)) {
    return(config)
  }
  # Only a folder with no `added_tokens_decoder` is read for the older files.
  map <- read("special_tokens_map.json", parse_special_tokens)
  config$named[names(map$named)] <- map$named
  added <- read("added_tokens.json", function(json) {
    parse_added_tokens_file(json, c(drop_null(config$named), config$extra))
  })
  config$extra <- config$extra %||% map$extra
  config$added <- c(list(), added, added_in_json)
  config
}

# For a folder whose tokenizer_config.json names no class.
infer_recipe <- function(folder, pieces, json, call) {
  model <- parse_json_file(folder, "config.json", function(json) {
    list(recipe = parse_recipe(json), type = json[["model_type"]])
  }, call)
  may_be <- function(type) is.null(model$type) || identical(model$type, type)
  if (!is.null(model$recipe)) {
    model$recipe
  } else if (is_unigram(json)) {
    if (may_be("xlnet") && all(xlnet_roles %in% pieces)) "xlnet" else "json"
  } else if (may_be("roformer") && has_chinese_words(pieces)) {
    "jieba"
  } else if (is.null(model$type) && !is.null(json)) {
    "json"
  } else {
    "bert"
  }
}

# `x` is a tokenizer, or a parsed tokenizer.json.
is_unigram <- function(x) {
  identical(x$subwords$type, "Unigram")
}

# BERT's pipeline sets each ideograph apart, so it could never give these.
has_chinese_words <- function(pieces) {
  any(stringi::stri_detect_regex(pieces, r"([\u4E00-\u9FFF]{2})"), na.rm = TRUE)
}

drop_null <- function(x) {
  x[!vapply(x, is.null, NA)]
}
