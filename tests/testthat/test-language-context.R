contexts <- c("a big", "a big", "", "the wheel.", "a big")

test_that("each text is read after its own context", {
  text <- c("a [MASK]", NA, "[MASK] turns", "the [MASK]", "[MASK].")
  for (model in lapply(c("masked", "xlnet"), language_model)) {
    for (run in c(score_text, fill_mask)) {
      alone <- Map(\(x, y) run(model, x, context = y), unname(text), contexts)
      expect_identical(
        as.list(run(model, text, context = contexts)[-1]),
        as.list(do.call(rbind, alone)[-1])
      )
    }
  }
})

test_that("prompts draw their numbers in turn, whatever their contexts", {
  model <- language_model("causal")
  write <- \(context) generate_text(model, "the", 5, context = context)
  expect_identical(
    withr::with_seed(1, write(contexts)),
    withr::with_seed(1, vapply(contexts, write, "", USE.NAMES = FALSE))
  )
})

test_that("contexts must match the texts", {
  score <- \(x) score_text(language_model("masked"), c("a", "a"), context = x)
  expect_refused(score(contexts), "lengths are 2 and 5")
  expect_refused(score(c("a", NA)), "context\\[2\\]")
})
