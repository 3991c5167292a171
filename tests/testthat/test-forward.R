for (name in c("roformer", "roformer-value", "roformer-causal", "bert")) {
  test_that(paste(name, "agrees with transformers on every instruction set"), {
    model <- read_model(fixture(name))
    want <- expected_of(name)
    mask <- want$attention_mask
    on_every_instruction_set(function() {
      out <- forward(model, want$input_ids, mask, want$token_type_ids,
        hidden_states = TRUE, attentions = TRUE
      )
      expect_close(out$last_hidden_state, want$last_hidden_state * c(mask))
      expect_close(
        stack_layers(out$hidden_states),
        sweep(want$hidden_states, 2:3, mask, `*`)
      )
      expect_close(
        stack_layers(out$attentions),
        sweep(want$attentions, c(2, 4), mask, `*`)
      )
      long <- forward(model, want$long_ids)$last_hidden_state
      expect_close(long[, seq(1, 301, 5), , drop = FALSE], want$long_state)
      if (name == "bert") {
        expect_close(out$pooler_output, want$pooler_output)
      } else {
        expect_null(out$pooler_output)
      }
    })
  })
}

test_that("scaled RoPE agrees with transformers past the trained length", {
  short <- read_model(
    fixture("roformer"),
    original_max_position_embeddings = 64
  )
  ids <- expected_of("roformer")$long_ids
  want <- expected_of("roformer-scaled")
  expect_setequal(names(want), rope_scaling_types)
  for (type in names(want)) {
    model <- update(short,
      max_position_embeddings = 320, rotary_base = 500,
      rope_scaling = list(rope_type = type, factor = 5)
    )
    state <- forward(model, ids)$last_hidden_state
    expect_close(state[, seq(1, 301, 5), , drop = FALSE], want[[type]])
  }
})

test_that("any sizes agree with plain R", {
  withr::local_seed(2)
  for (length in c(1, 7, 16, 97, 193, 260)) {
    heads <- sample(3, 1)
    model <- tiny(
      hidden_size = heads * 2 * sample(40, 1), num_attention_heads = heads,
      intermediate_size = sample(c(1:70, 760:830), 1), num_hidden_layers = 1,
      is_decoder = length %% 2 == 0, initializer_range = 0.15
    )
    ids <- sample(0:49, length, replace = TRUE)
    want <- reference_roformer(model, ids)
    on_every_instruction_set(function() {
      expect_close(matrix(forward(model, ids)$last_hidden_state, length), want)
    })
  }
})

test_that("the documented example has the documented shapes", {
  out <- forward(roformer(), c(101, 7592, 2088, 102))
  expect_identical(dim(out$last_hidden_state), c(1L, 4L, 768L))
  expect_identical(dim(out$pooler_output), c(1L, 768L))
  expect_named(out, c("last_hidden_state", "pooler_output"))
})

test_that("a result depends on neither the batch nor the threads", {
  withr::local_seed(3)
  dynamic <- list(
    rope_type = "dynamic", factor = 2, original_max_position_embeddings = 20
  )
  models <- list(
    tiny(hidden_size = 76, intermediate_size = 801, rope_scaling = dynamic),
    tiny(is_decoder = TRUE),
    tiny(make = bert)
  )
  ids <- lapply(c(1:8, 17, 300, 500, 510, 490, 97, 400), sample, x = 0:49, TRUE)
  on_every_instruction_set(function() {
    for (model in models) {
      whole <- withr::with_options(list(gyre.threads = 1), forward(model, ids))
      withr::local_options(gyre.threads = 2)
      expect_identical(forward(model, ids), whole)
      solo <- lapply(ids, forward, model = model)
      states <- lapply(seq_along(ids), function(i) {
        whole$last_hidden_state[i, seq_along(ids[[i]]), , drop = FALSE]
      })
      expect_identical(lapply(solo, `[[`, "last_hidden_state"), states)
      expect_identical(
        do.call(rbind, lapply(solo, `[[`, "pooler_output")), whole$pooler_output
      )
    }
  })
})

test_that("more threads than cores give the same result", {
  skip_on_cran()
  model <- tiny(hidden_size = 76, intermediate_size = 300)
  ids <- matrix(0:899 %% 50, 3)
  results <- lapply(c(1, 3, 16), function(threads) {
    withr::with_options(list(gyre.threads = threads), forward(model, ids))
  })
  expect_identical(results[[2]], results[[1]])
  expect_identical(results[[3]], results[[1]])
})

test_that("padding on the left changes nothing, unless positions say so", {
  model <- tiny(make = bert)
  solo <- forward(model, 5:7)
  mask <- c(FALSE, FALSE, TRUE, TRUE, TRUE)
  padded <- forward(model, c(0, 0, 5:7), mask)
  expect_identical(
    padded$last_hidden_state[, 3:5, ], solo$last_hidden_state[1, , ]
  )
  expect_identical(padded$pooler_output, solo$pooler_output)
  expect_true(all(padded$last_hidden_state[, 1:2, ] == 0))
  expect_identical(
    forward(model, c(0, 0, 5:7), mask, position_ids = 0:4)$pooler_output,
    forward(model, 5:7, position_ids = 2:4)$pooler_output
  )
  shifted <- forward(model, 5:7, position_ids = 2:4)$pooler_output
  expect_gt(max(abs(shifted - solo$pooler_output)), 0.01)
})

test_that("a causal model's earlier outputs ignore later tokens", {
  model <- tiny(is_decoder = TRUE)
  ids <- 0:299 %% 50
  a <- forward(model, ids)$last_hidden_state
  b <- forward(model, replace(ids, 201, 7))$last_hidden_state
  expect_identical(a[, 1:200, ], b[, 1:200, ])
  expect_gt(max(abs(a[, 202, ] - b[, 202, ])), 1e-4)
})

test_that("attentions of long sequences are whole distributions", {
  for (causal in c(FALSE, TRUE)) {
    out <- forward(tiny(is_decoder = causal), 0:299 %% 50, attentions = TRUE)
    weights <- out$attentions[[2]][1, 2, , ]
    expect_close(rowSums(weights), rep(1, 300), 1e-5)
    expect_identical(all(weights[upper.tri(weights)] == 0), causal)
  }
})

test_that("the result of encode_text() is an input", {
  model <- read_model(fixture("sentences"))
  tokens <- encode_text(model, c("the wheel", "a"), "turns")
  expect_identical(
    forward(model, tokens),
    forward(model, tokens$input_ids, token_type_ids = tokens$token_type_ids)
  )
})

test_that("a list of named inputs is one input, and row names stay", {
  model <- tiny()
  expect_identical(
    forward(model, list(input_ids = 5:7, attention_mask = c(1, 1, 0))),
    forward(model, 5:7, c(1, 1, 0))
  )
  out <- forward(model, list(a = 1:3, b = 4), hidden_states = TRUE)
  expect_identical(rownames(out$pooler_output), c("a", "b"))
  expect_identical(rownames(out$hidden_states[[2]]), c("a", "b"))
})

test_that("bad input is named", {
  model <- tiny(max_position_embeddings = 8)
  expect_snapshot(error = TRUE, {
    forward(model, c(1, 2.5))
    forward(model, rbind(1:2, c(50, 1)))
    forward(model, list(1, c(3, NA)))
    forward(model, 1:9)
    forward(model, rbind(1:2, 1:2), rbind(1:0, c(0, 0)))
    forward(model, 1:3, attention_masks = 1:3)
  })
  expect_refused(forward(model, -1), "is -1")
  expect_refused(forward(model, "a"), "whole numbers")
  expect_refused(forward(model, list(1, factor("a"))), "input_ids\\[\\[2")
  expect_refused(forward(model, list(diag(2))), "a vector")
  expect_refused(forward(model, TRUE), "whole numbers")
  expect_refused(forward(model, NULL), "input_ids")
  expect_refused(forward(model, list()), "no sequence")
  expect_refused(forward(model, data.frame(a = 1)), "a vector, a matrix")
  expect_refused(forward(model, array(1, c(1, 1, 1))), "a vector, a matrix")
  expect_refused(forward(model, 1:3, c(1, 1)), "shape")
  expect_refused(forward(model, 1:3, c(1, 2, 1)), "attention_mask\\[2\\]")
  expect_refused(forward(model, 1:3, NULL, c(0, 0, 2)), "token_type_ids\\[3\\]")
  expect_refused(forward(model, 1:2, position_ids = 7:8), "needs 9")
  expect_refused(forward(model, 1, attentions = NA), "attentions")
  expect_refused(forward(list(), 1), "gyre model")
  withr::local_envvar(GYRE_ISA = "mmx")
  expect_refused(forward(model, 1), "GYRE_ISA")
})

test_that("a result that cannot fit is refused before any work", {
  model <- tiny(max_position_embeddings = 1e6)
  expect_refused(forward(model, rep(1, 1e6), attentions = TRUE), "GB", "memory")
})

test_that("an overflow is an error, not a NaN", {
  model <- tiny()
  model$weights$encoder.layer.0.output.dense.weight[] <- c(3e38, -1e30)
  expect_refused(forward(model, 1:3), "overflow", "model")
})

test_that("an interrupt stops a long call, and the model still works", {
  skip_on_cran()
  skip_on_os("windows")
  session <- callr::r_session$new()
  withr::defer(session$close())
  started <- withr::local_tempfile()
  session$call(args = list(started), function(started) {
    model <- gyre::roformer(
      vocab_size = 9, hidden_size = 64, num_attention_heads = 2,
      intermediate_size = 8, max_position_embeddings = 1e6
    )
    before <- gyre::forward(model, 1:5)
    ids <- rep(1L, 3e5) # hours of work
    file.create(started)
    outcome <- tryCatch(gyre::forward(model, ids), interrupt = \(x) "stopped")
    list(outcome, identical(gyre::forward(model, 1:5), before))
  })
  while (!file.exists(started) && session$poll_process(50) == "timeout") next
  Sys.sleep(1)
  session$interrupt()
  expect_identical(session$poll_process(60000), "ready")
  expect_identical(session$read()$result, list("stopped", TRUE))
})
