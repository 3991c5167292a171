# XLNet's tokenizer: the pipeline in tokenizer.json, and the roles of its
# special tokens, which no file of the published checkpoints names.

xlnet_roles <- c(
  bos = "<s>", eos = "</s>", unk = "<unk>", sep = "<sep>", pad = "<pad>",
  cls = "<cls>", mask = "<mask>"
)

assemble_xlnet_tokenizer <- function(json, config) {
  config <- with_default_roles(config, xlnet_roles)
  config$extra <- config$extra %||%
    parse_extra_tokens(list(extra_special_tokens = list("<eop>", "<eod>")))
  if (isTRUE(config$normalizer$lowercase)) {
    json$normalizer <- with_lowercase(json$normalizer)
  }
  tokenizer <- assemble_tokenizer(json, config)
  ends <- token_id(tokenizer$special_tokens[c("sep", "cls")], tokenizer$vocab)
  if (!anyNA(ends) && !all(ends %in% tokenizer$template$single$id)) {
    tokenizer$template <- xlnet_template(ends[[1]], ends[[2]])
  }
  tokenizer
}

# XLNet lowers the case before it applies the charsmap.
with_lowercase <- function(normalizer) {
  types <- step_types(normalizer)
  if ("Lowercase" %in% types) {
    return(normalizer)
  }
  after <- match("Precompiled", types, nomatch = length(types) + 1L) - 1L
  lower <- list(list(type = "Lowercase"))
  steps <- append(stage_steps(normalizer), lower, after)
  list(type = "Sequence", normalizers = steps)
}
