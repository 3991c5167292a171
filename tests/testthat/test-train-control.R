test_that("the rate rises, and then follows its schedule", {
  rates <- function(schedule) {
    settings <- list(warmup = 0.3, learning_rate = 3, schedule = schedule)
    vapply(1:8, learning_rate_at, 0, 8, settings)
  }
  expect_equal(rates("linear"), c(1, 2, 6:1 / 2))
  expect_equal(rates("cosine"), c(1, 2, 1.5 * (1 + cos(pi * 0:5 / 6))))
  expect_equal(rates("constant"), c(1, 2, rep(3, 6)))
})

test_that("trained weights get a lower rate by default", {
  start <- toy_model()
  rate <- \(model) max(toy_run(model)$history$learning_rate)
  expect_equal(c(rate(start), rate(toy_run(start))), c(0.2, 0.025) / 64)
})

test_that("bad settings are refused", {
  expect_snapshot(error = TRUE, {
    train_control(warmup = 100)
    train_control(schedule = "step")
    train_control(betas = 0.9)
    train_control(betas = c(0.9, 1))
    train_control(epsilon = 0)
    train_control(max_norm = 0)
    train_control(freeze = TRUE)
    train_control(checkpoint_seconds = -1)
  })
})
