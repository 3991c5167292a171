# From Persuasion, which the models were not trained on.
held_out <- c(
  "She had been forced into prudence in her youth.",
  "Anne could not refuse to be of the party.",
  "I have loved none but you."
)

test_that("both models prefer real sentences to their words reversed", {
  reversed <- vapply(strsplit(held_out, " "), function(words) {
    paste(rev(words), collapse = " ")
  }, "")
  for (name in c("roformer", "xlnet")) {
    model <- example_model(name)
    real <- score_text(model, held_out)
    expect_true(all(real$logprob > score_text(model, reversed)$logprob + 10))
    expect_lt(max(real$perplexity), length(model$tokenizer$vocab) / 10)
  }
})

test_that("the models are small, and an unknown one is refused", {
  folder <- system.file("models", package = "gyre")
  files <- dir(folder, full.names = TRUE, recursive = TRUE)
  expect_gt(length(files), 5)
  expect_lt(sum(file.size(files)), 4.5e6)
  expect_refused(example_model("bert"), "roformer")
})
