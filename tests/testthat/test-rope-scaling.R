trained <- function(type, factor, length, ...) {
  list(
    rope_type = type, factor = factor,
    original_max_position_embeddings = length, ...
  )
}

test_that("every layout and scaling agrees with transformers", {
  fixture <- jsonlite::fromJSON(test_path("fixtures", "rope.json"))
  expect_length(fixture$cases, 11)
  for (name in names(fixture$cases)) {
    case <- fixture$cases[[name]]
    turned <- do.call(rope, c(fixture[c("x", "positions")], case$options))
    # Float32 angles near 100 are good to about 1e-5.
    expect_lt(max(abs(turned - case$turned)), 2e-5, label = name)
  }
})

test_that("linear and dynamic scaling follow their formulas", {
  theta <- plain_frequencies(64)
  expect_frequencies(list(rope_type = "linear", factor = 3), theta / 3)
  expect_frequencies(list(type = "linear", factor = 3L), theta / 3)
  expect_frequencies(trained("dynamic", 2, 10000), theta)
  base <- 10000 * (2 * 10000 / 512 - 1)^(64 / 62)
  expect_frequencies(trained("dynamic", 2, 512), plain_frequencies(64, base))
})

test_that("YaRN follows its formula", {
  theta <- plain_frequencies(64)
  pair <- function(turns) 64 * log(4096 / (2 * pi * turns)) / (2 * log(10000))
  low <- floor(pair(32))
  share <- pmin(pmax((0:31 - low) / (ceiling(pair(1)) - low), 0), 1)
  expect_frequencies(
    trained("yarn", 16, 4096), theta * (1 - share + share / 16),
    gain = 1 + 0.1 * log(16)
  )
})

test_that("llama3 scaling follows its formula", {
  theta <- plain_frequencies(64)
  kept <- pmin(pmax((8192 * theta / (2 * pi) - 1) / (4 - 1), 0), 1)
  theta <- theta * (kept + (1 - kept) / 8)
  expect_frequencies(trained("llama3", 8, 8192), theta)
})

test_that("dynamic scaling leaves a single pair alone", {
  scaling <- trained("dynamic", 2, 8)
  expect_identical(rope(1:2, 50, scaling = scaling), rope(1:2, 50))
})

test_that("a model's trained length is a default, and checking is repeatable", {
  checked <- check_rope_scaling(list(type = "yarn", factor = 2), 512)
  expect_identical(checked$original_max_position_embeddings, 512)
  expect_identical(check_rope_scaling(checked, 64), checked)
})

test_that("a scaling that is incomplete, unknown or degenerate is refused", {
  expect_snapshot(error = TRUE, {
    rope(1:4, scaling = "yarn")
    rope(1:4, scaling = list(rope_type = "longrope", factor = 2))
    rope(1:4, scaling = list(rope_type = "linear"))
    rope(1:4, scaling = list(rope_type = "dynamic", factor = 2))
    rope(1:4, scaling = trained("yarn", 2, 64, betafast = 8))
    rope(1:4, scaling = trained("llama3", 2, 64, low_freq_factor = 4))
    rope(1:4, base = 1, scaling = trained("yarn", 2, 64))
  })
  tiny <- list(rope_type = "linear", factor = 2^-1070)
  expect_bad_input(rope(1:4, scaling = tiny), "frequencies overflow")
})
