# gyre's half of tools/compare-fine-tuning.py, which runs it.
# Usage: Rscript compare-fine-tuning.R plan|gyre FOLDER TEXTS EPOCHS DROPOUT
#
# Both stages make the same call to fine_tune(). "plan" takes the place of its
# loop, and writes down the first weights and every batch for PyTorch.

args <- commandArgs(trailingOnly = TRUE)
in_folder <- function(name) file.path(args[[2]], name)
write_json <- function(x, name) {
  jsonlite::write_json(x, in_folder(name), auto_unbox = TRUE, digits = NA)
}
foods <- new.env()
utils::data("small_fine_foods", package = "modeldata", envir = foods)
training <- head(foods$training_data, as.integer(args[[3]]))
testing <- head(foods$testing_data, as.integer(args[[3]]))

model <- gyre::read_model("sentence-transformers/all-MiniLM-L6-v2")
if (args[[5]] == "False") {
  model <- update(
    model,
    hidden_dropout_prob = 0, attention_probs_dropout_prob = 0
  )
}

tune <- function() {
  set.seed(1)
  epochs <- if (args[[4]] != "None") as.double(args[[4]])
  gyre::fine_tune(model, training$review, training$score, epochs = epochs)
}

window_ids <- function(batch) {
  window <- rep(seq_along(batch$lengths), batch$lengths)
  unname(lapply(split(batch$ids, window), I))
}

join_parts <- function(parts) {
  list(
    ids = do.call(c, lapply(parts, window_ids)),
    labels = I(unlist(lapply(parts, \(part) part$objective$labels)))
  )
}

test_windows <- function(model) {
  plan <- gyre:::window_plan(model, "window", NULL, NULL)
  rows <- seq_len(nrow(testing))
  windows <- gyre:::text_windows(model, list(testing$review), rows, plan)
  list(
    ids = window_ids(windows$batch), owners = windows$text - 1L,
    texts = testing$review,
    labels = match(testing$score, model$config$id2label) - 1L
  )
}

write_plan <- function(model, task, run, settings, call) {
  gyre::write_model(model, in_folder("start"), overwrite = TRUE)
  steps <- seq_len(ceiling(settings$epochs * task$steps_per_epoch))
  write_json(name = "plan.json", list(
    settings = Filter(Negate(is.null), settings),
    rates = I(vapply(steps, gyre:::learning_rate_at, 0, max(steps), settings)),
    batches = lapply(steps, \(step) join_parts(task$parts(step))),
    validation = join_parts(task$validation), test = test_windows(model)
  ))
  model
}

if (args[[1]] == "plan") {
  utils::assignInNamespace("train_model", write_plan, "gyre")
  invisible(tune())
} else {
  seconds <- system.time(tuned <- tune())[["elapsed"]]
  gyre::write_model(tuned, in_folder("tuned"), overwrite = TRUE)
  write_json(name = "gyre.json", list(
    seconds = seconds, losses = I(tuned$history$loss),
    validation = I(c(stats::na.omit(tuned$history$validation_loss))),
    logits = unname(as.matrix(predict(tuned, testing$review, "raw")))
  ))
}
