test_that("the history has a row for each step", {
  # 432 tokens make 36 sequences of 12, and so 9 batches.
  history <- toy_run(toy_model(), epochs = 2, validation = 0.1)$history
  expect_s3_class(history, "data.frame")
  expect_equal(history$epoch, 1:18 / 9)
  expect_equal(which(!is.na(history$validation_loss)), c(5, 10, 15, 18))
})

test_that("plot() frames both losses, however short the run", {
  withr::local_pdf(NULL)
  for (epochs in c(0.01, 2)) {
    model <- toy_run(toy_model(), epochs = epochs)
    expect_identical(expect_silent(plot(model, main = "Toy")), model)
    losses <- na.omit(unlist(model$history[c("loss", "validation_loss")]))
    expect_true(all(findInterval(losses, graphics::par("usr")[3:4]) == 1))
  }
  expect_refused(plot(model$history[0, ]), "no step")
  expect_refused(plot(tiny()), "no history", "model")
})
