test_that("a model survives saveRDS(), as floats", {
  model <- tiny(vocab_size = 5001)
  path <- withr::local_tempfile()
  for (version in 2:3) {
    saveRDS(model, path, version = version, compress = FALSE)
    expect_identical(forward(readRDS(path), 1:9), forward(model, 1:9))
  }
  expect_lt(file.size(path), 4.2 * sum(lengths(model$weights)))
  expect_true(all(cpp_is_packed(model_specs(model), readRDS(path)$weights)))
})

test_that("a saved model runs in an R that has not loaded gyre", {
  skip_on_cran()
  model <- read_model(fixture("sentences"))
  path <- withr::local_tempfile()
  saveRDS(model, path)
  result <- callr::r(args = list(path), function(path) {
    model <- readRDS(path)
    gyre::embed_text(model, "the wheel turns")
  })
  expect_identical(result, embed_text(model, "the wheel turns"))
})

# In an R of its own, as callr and parallel cannot share a process's signals.
test_that("a forked child gives its parent's result", {
  skip_on_os("windows")
  model <- tiny()
  got <- callr::r(args = list(model), function(model) {
    run <- function(i) gyre::forward(model, 0:299 %% 50)
    c(list(run()), parallel::mclapply(1:2, run, mc.cores = 2))
  })
  expect_identical(got, rep(list(forward(model, 0:299 %% 50)), 3))
})

test_that("weights read as the checkpoint's arrays", {
  stored <- arrays_in(fixture("roformer", "model.safetensors"))
  weights <- read_model(fixture("roformer"))$weights
  name <- "encoder.layer.1.output.dense.weight"
  expect_identical(weights[[name]][29, 81], stored[[name]][29, 81])
  expect_identical(lapply(weights, as.array), stored[names(weights)])
})

test_that("changing a weight changes only that copy of the model", {
  model <- tiny()
  before <- forward(model, 1:5)
  edited <- model
  edited$weights$pooler.dense.weight[] <- 0
  edited$weights$pooler.dense.weight[3, 7] <- 0.5
  edited$weights$pooler.dense.bias <- integer(20)
  want <- replace(numeric(20), 3, tanh(before$last_hidden_state[1, 1, 7] / 2))
  expect_close(c(forward(edited, 1:5)$pooler_output), want, 1e-6)
  expect_identical(forward(model, 1:5), before)

  model$weights$pooler.dense.bias[2] <- 100
  expect_identical(forward(model, 1:5)$pooler_output[[2]], 1)
  expect_true(all(cpp_is_packed(model_specs(model), update(model)$weights)))
})

test_that("a damaged model is an error", {
  broken <- function(edit) {
    model <- tiny()
    eval(substitute(edit))
    forward(model, 1:3)
  }
  expect_refused(broken(model$weights <- NULL), "lacks the tensor", "model")
  expect_refused(broken(model$config$vocab_size <- 99), "wrong shape", "model")
  expect_refused(broken(model$weights[[3]] <- "a"), "wrong shape", "model")
  expect_refused(broken(model$weights[[3]][1] <- NA), "missing or inf", "model")
  expect_refused(broken(model$family <- 3), "damaged", "model")
  expect_refused(broken(model$config$hidden_size <- -1), "hidden_size")
  expect_refused(broken(model$format_version <- 2), "version", "unsupported")
})

test_that("update() lifts a RoFormer's length limit, and not a BERT's", {
  model <- tiny(max_position_embeddings = 8)
  longer <- update(model, max_position_embeddings = 9)
  expect_identical(forward(longer, 1:8), forward(model, 1:8))
  expect_identical(dim(forward(longer, 1:9)$last_hidden_state), c(1L, 9L, 20L))
  expect_refused(
    update(tiny(make = bert), max_position_embeddings = 600), "learned vector"
  )
  expect_refused(update(model, max_positions = 9), "max_position_embeddings")
})

test_that("print() and summary() show the architecture", {
  expect_snapshot({
    tiny(embedding_size = 8, rope_scaling = list(type = "linear", factor = 2))
    summary(read_model(fixture("sentences")))
  })
})

test_that("the trained length outlasts later overrides and a round trip", {
  longer <- update(tiny(), max_position_embeddings = 6144)
  longer <- read_model(write_model(longer, withr::local_tempdir()))
  scaled <- update(longer, rope_scaling = list(rope_type = "yarn", factor = 4))
  trained <- scaled$config$rope_scaling$original_max_position_embeddings
  expect_identical(trained, 1536)
})

test_that("an override that changes nothing keeps the folder's window", {
  model <- read_model(fixture("sentences"))
  expect_identical(update(model, max_position_embeddings = 40), model)
})

test_that("slips in weights and overrides are named", {
  model <- tiny()
  expect_refused(update(model, hidden_size = 40), "hidden_size. cannot change")
  expect_length(update(model, num_hidden_layers = 1)$weights, 22)
  model$weights$pooler.dense.bais <- 1
  expect_refused(forward(model, 1), "Did you mean .pooler.dense.bias")
})
