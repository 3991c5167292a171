choosers <- text_models("multiple_choice")
chooser <- choosers$bert

test_that("each candidate is scored as a pair", {
  choices <- c("a", "the", "b c")
  for (model in choosers) {
    logits <- c(forward_text(model, "the wheel", choices)$logits)
    prob <- predict(model, "the wheel", "prob", choices = choices)
    expect_named(prob, paste0(".pred_", choices))
    expect_close(unlist(prob), plain_softmax(logits), 1e-5)
    expect_identical(
      predict(model, "the wheel", choices = choices)$.pred_class,
      factor(choices[which.max(logits)], choices)
    )
    expect_same_alone(\(x) predict(model, x, "prob", choices = choices))
  }
})

test_that("a matrix or a list gives each input its own candidates", {
  prob <- \(text, choices) predict(chooser, text, "prob", choices = choices)
  own <- list(c("a", "b"), c("c", "d"))
  x <- prob(c("x", "y"), own)
  expect_identical(prob(c("x", "y"), do.call(rbind, own)), x)
  expect_identical(unlist(x[2, ]), unlist(prob("y", c(`1` = "c", `2` = "d"))))
  ragged <- prob(c("x", "y", "z"), list(own[[1]], "c", c("a", NA)))
  expect_identical(ragged$.pred_2, c(x$.pred_2[[1]], 0, NA))
  expect_identical(dim(prob(character(), own[[1]])), c(0L, 2L))
})

test_that("bad choices are named", {
  expect_snapshot(error = TRUE, {
    predict(chooser, "a")
    predict(chooser, "a", choices = list("a", "b"))
    predict(chooser, "a", choices = list(1))
    predict(chooser, "a", choices = character())
    predict(chooser, "a", choices = c("b", "b"))
    predict(chooser, c("a", letter_text(40)), choices = letters, long = "error")
  })
})
