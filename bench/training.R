# gyre's side of training.py.

# Returns function(steps), which trains a new model of these sizes.
trainer <- function(kind, batch_size, length, ...) {
  if (kind == "classifier") {
    model <- roformer(head = "sequence_classification", ...)
    return(\(steps) train_classifier(model, batch_size, length, steps))
  }
  text <- janeaustenr::emma
  type <- if (kind == "xlnet") "unigram" else "wordpiece"
  tokenizer <- train_tokenizer(text, list(...)$vocab_size, type)
  model <- match.fun(kind)(tokenizer = tokenizer, ...)
  tokens <- sum(lengths(encode_text(model, text)$input_ids) - 2)
  steps_per_epoch <- ceiling(tokens / (length - 2) / batch_size)
  function(steps) {
    trained <- pretrain(model, text,
      epochs = (steps - 0.5) / steps_per_epoch, batch_size = batch_size,
      max_length = length, validation = 0
    )
    stopifnot(nrow(trained$history) == steps)
  }
}

train_classifier <- function(model, batch_size, length, steps) {
  inner <- asNamespace("gyre")
  lengths <- rep(length, batch_size)
  part <- list(
    ids = sample(model$config$vocab_size, sum(lengths), TRUE) - 1L,
    type_ids = integer(sum(lengths)), positions = sequence(lengths, from = 0L),
    lengths = lengths, count = batch_size,
    objective = list(loss = "classes", labels = seq_len(batch_size) %% 2)
  )
  task <- list(steps_per_epoch = steps, parts = \(step) list(part))
  settings <- inner$train_settings(
    model, train_control(), 1, batch_size, 1e-4, 0, NULL, NULL
  )
  run <- inner$open_run(NULL, model, NULL, settings, NULL)
  inner$train_model(model, task, run, settings, NULL)
}
