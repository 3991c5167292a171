# Usage: Rscript tools/write-models.R FOLDER
# Writes a model of every family and head, each with its outputs on some ids,
# for check-written-models.py.
library(gyre)

set.seed(1)
root <- commandArgs(trailingOnly = TRUE)[[1]]
ids <- matrix(sample(0:28, 80, replace = TRUE), 2)
types <- matrix(sample(0:1, 80, replace = TRUE), 2)
labels <- c("z", "\u00e9", "1")

write_case <- function(family, head, variant = "plain", ...) {
  sizes <- list(24, 2, 2, 19)
  names(sizes) <- gyre:::size_fields(family)
  fields <- list(vocab_size = 29, id2label = labels, head = head, ...)
  model <- do.call(family, c(sizes, fields))
  # Biases start at zero, which would hide one that was lost.
  model$weights <- lapply(model$weights, \(x) x + rnorm(length(x), sd = 0.2))
  if (head == "question_answering") labels <- c("LABEL_0", "LABEL_1")
  folder <- file.path(root, paste(family, head, variant, sep = "-"))
  write_model(model, folder)
  out <- forward(model, ids, token_type_ids = types)
  output <- if (head == "none") out$last_hidden_state else out$logits
  jsonlite::write_json(
    list(ids = ids, types = types, labels = labels, output = output),
    file.path(folder, "gyre.json"),
    digits = NA
  )
}

for (family in c("roformer", "bert", "xlnet")) {
  for (head in gyre:::heads_of(family)) {
    write_case(family, head)
    if (endsWith(head, "_lm")) {
      write_case(family, head, "untied", tie_word_embeddings = FALSE)
    }
  }
}
for (type in c("linear", "yarn", "llama3")) {
  write_case("roformer", "masked_lm", type,
    rope_scaling = list(rope_type = type, factor = 4), rotary_base = 500,
    original_max_position_embeddings = 16, max_position_embeddings = 64
  )
}
write_case("roformer", "masked_lm", "narrow",
  embedding_size = 9, rotary_value = TRUE
)
write_case("xlnet", "permutation_lm", "causal",
  attn_type = "uni", same_length = TRUE, clamp_len = 5, bi_data = TRUE
)
