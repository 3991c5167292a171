tokenizer_files <- c(
  "tokenizer.json", "vocab.txt", "tokenizer_config.json",
  "special_tokens_map.json", "added_tokens.json"
)

#' Read a tokenizer
#'
#' Reads the WordPiece tokenizer in a Hugging Face folder, without the model.
#'
#' @section Files:
#' The folder needs `tokenizer.json` or `vocab.txt`; with both, the first is
#' used.
#'
#' * With BERT's tokenizer class, `do_lower_case`, `strip_accents` and
#'   `tokenize_chinese_chars` in `tokenizer_config.json` come first. Where that
#'   file is silent, gyre follows `tokenizer.json`, whereas transformers 5 would
#'   use the class's defaults and lower the case.
#' * If no file speaks of case, text is lower-cased unless over 1% of the
#'   vocabulary is capitalised words.
#' * With the class `PreTrainedTokenizerFast`, or when no file names a class or
#'   a model type, `tokenizer.json` is followed as it stands.
#' * `special_tokens_map.json` and `added_tokens.json` count only if
#'   `tokenizer_config.json` has no `added_tokens_decoder`.
#'
#' Settings for truncation and padding are ignored. A component that gyre does
#' not implement is refused by name, as is an id of 5,000,000 or more.
#'
#' Word-level Chinese RoFormers cut text with jieba, which gyre lacks. Their
#' tokenizers load and decode, but encoding is an error. gyre knows them by the
#' class `RoFormerTokenizer` or, where no class is named, by Chinese words in
#' the vocabulary. Other RoFormers use BERT's tokenizer.
#'
#' @param path A folder.
#' @return A list of class `gyre_tokenizer`, which [saveRDS()] can save. Its
#'   `vocab` holds the tokens in id order, so token `id` is `vocab[id + 1]`.
#'   `special_tokens` names tokens by role, and `max_length` is the most tokens
#'   that the model takes, or `NULL`.
#' @seealso [encode_text()], [decode_ids()]
#' @examples
#' folder <- tempfile()
#' dir.create(folder)
#' vocab <- c("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "turn", "##ing")
#' writeLines(vocab, file.path(folder, "vocab.txt"))
#' read_tokenizer(folder)
#' @export
read_tokenizer <- function(path) {
  path <- check_string(path)
  if (!dir.exists(path)) {
    abort_gyre("file", "{.file {path}} is not a folder.")
  }
  read_tokenizer_folder(path) %||% abort_gyre(
    "file",
    "{.file {path}} holds no {.file tokenizer.json} or {.file vocab.txt}."
  )
}

# NULL if the folder holds no vocabulary.
read_tokenizer_folder <- function(folder, call = caller_env()) {
  json <- parse_json_file(folder, "tokenizer.json", parse_tokenizer_json, call)
  pieces <- json$pieces %||% read_vocab_txt(folder, call)
  if (is.null(pieces)) {
    return(NULL)
  }
  config <- read_tokenizer_config(folder, json$added, call)
  has_json <- !is.null(json)
  if (!has_json) {
    pieces <- drop_final_blanks(pieces, config$added)
  }
  recipe <- config$recipe %||% infer_recipe(folder, pieces, has_json, call)
  source <- file.path(folder, if (has_json) "tokenizer.json" else "vocab.txt")
  blame_file(source, call, check_tokenizer_fields(
    if (recipe == "json" && has_json) {
      assemble_tokenizer(json, config)
    } else {
      assemble_bert_tokenizer(pieces, json, config, recipe == "jieba")
    }
  ))
}

# One token a line, less any white space at its end.
read_vocab_txt <- function(folder, call) {
  path <- file.path(folder, "vocab.txt")
  if (!file.exists(path)) {
    return(NULL)
  }
  lines <- strsplit(read_utf8(path, call), "\n", fixed = TRUE)[[1]]
  stringi::stri_trim_right(guard_start(lines))
}

# Blank lines at the end take no id, unless the added tokens' ids count them.
drop_final_blanks <- function(lines, added) {
  size <- max(which(nzchar(lines)), 0)
  ids <- vapply(added, `[[`, 0L, "id")
  if (any(ids >= size)) {
    size <- min(length(lines), ids[ids >= size])
  }
  lines[seq_len(size)]
}
