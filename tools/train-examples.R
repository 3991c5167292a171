# Pretrains an example model on five of Jane Austen's novels. Persuasion is held
# out; tools/evaluate-examples.R measures on it.
#
# Usage: tools/with-gyre Rscript tools/train-examples.R FAMILY CHECKPOINT_FOLDER
library(gyre)

arguments <- commandArgs(trailingOnly = TRUE)
family <- match.arg(arguments[[1]], c("roformer", "xlnet"))
checkpoints <- file.path(arguments[[2]], family, c("short", "long"))

books <- janeaustenr::austen_books()
# Underscores mark italics.
text <- gsub("_", "", books$text[books$book != "Persuasion"], fixed = TRUE)

set.seed(1813)
if (family == "roformer") {
  model <- roformer(
    tokenizer = train_tokenizer(text, 2000, "wordpiece"),
    hidden_size = 128, num_attention_heads = 4, intermediate_size = 448,
    num_hidden_layers = 4, max_position_embeddings = 128,
    initializer_range = 0.05, hidden_dropout_prob = 0,
    attention_probs_dropout_prob = 0
  )
  train <- function(...) pretrain(..., target_share = 0.25)
  epochs <- 16
} else {
  model <- xlnet(
    tokenizer = train_tokenizer(text, 2000, "unigram"),
    d_model = 128, n_head = 4, d_inner = 448, n_layer = 4,
    initializer_range = 0.05, dropout = 0
  )
  train <- function(...) pretrain(..., targets = "all", left_to_right = 0.7)
  epochs <- 6
}

control <- train_control(
  warmup = 0.04, betas = c(0.9, 0.98), weight_decay = 0.05,
  checkpoint_seconds = 120
)
# Short sequences are cheaper, and teach nearly everything.
model <- train(model, text,
  epochs = epochs, max_length = 48, batch_size = 42, learning_rate = 2e-3,
  checkpoint = checkpoints[[1]], control = control
)
model <- train(model, text,
  epochs = epochs / 12, max_length = 128, learning_rate = 3e-4,
  checkpoint = checkpoints[[2]], control = control
)

model$tokenizer$max_length <- 128L
# Fine-tuning on a small set wants dropout, though this corpus did not.
model <- if (family == "roformer") {
  update(model, hidden_dropout_prob = 0.1, attention_probs_dropout_prob = 0.1)
} else {
  update(model, dropout = 0.1)
}
folder <- file.path("inst", "models", family)
write_model(model, folder, overwrite = TRUE, dtype = "f16")
