# The building blocks in plain R, from their definitions. The benchmark in
# bench/blocks.R times these too, so they are vectorised where R allows.

random_matrix <- function(rows, columns) {
  matrix(stats::rnorm(rows * columns), rows, columns)
}

expect_thread_invariant <- function(run) {
  results <- lapply(1:3, function(threads) {
    withr::with_options(list(gyre.threads = threads), run())
  })
  testthat::expect_true(identical(results[[1]], results[[2]]))
  testthat::expect_true(identical(results[[1]], results[[3]]))
}

expect_bad_input <- function(object, regexp) {
  testthat::expect_error(object, regexp, class = "gyre_error_input")
}

plain_frequencies <- function(width, base = 10000) {
  base^(-seq(0, width - 2, by = 2) / width)
}

plain_rope <- function(x, positions = seq_len(nrow(x)) - 1,
                       theta = plain_frequencies(ncol(x)), half = FALSE) {
  first <- if (half) seq_along(theta) else 2 * seq_along(theta) - 1
  second <- first + if (half) length(theta) else 1
  angles <- outer(positions, theta)
  cosines <- cos(angles)
  sines <- sin(angles)
  a <- x[, first]
  b <- x[, second]
  x[, first] <- a * cosines - b * sines
  x[, second] <- a * sines + b * cosines
  x
}

plain_elu <- function(x) {
  exp(pmin(x, 0)) + pmax(x, 0)
}

expect_frequencies <- function(scaling, theta, gain = 1) {
  x <- matrix(sin(1:192), 3)
  positions <- c(1, 777.5, 9999)
  testthat::expect_equal(
    rope(x, positions, scaling = scaling),
    gain * plain_rope(x, positions, theta),
    tolerance = 1e-11
  )
}

# The definition, by way of the queries x keys matrix of weights.
quadratic_attention <- function(q, k, v, phi = plain_elu, turn = plain_rope,
                                causal = FALSE) {
  seen <- !causal | outer(seq_len(nrow(q)), seq_len(nrow(k)), ">=")
  weights <- tcrossprod(turn(phi(q)), turn(phi(k))) * seen
  weights %*% v / rowSums(tcrossprod(phi(q), phi(k)) * seen)
}

random_qkv <- function(n, features = 6, width = 5) {
  lapply(c(q = features, k = features, v = width), random_matrix, rows = n)
}

expect_attention <- function(qkv, options, reference) {
  for (causal in c(FALSE, TRUE)) {
    testthat::expect_equal(
      do.call(linear_attention, c(qkv, options, causal = causal)),
      do.call(quadratic_attention, c(qkv, reference, causal = causal)),
      tolerance = 1e-12
    )
  }
}

# `seed` is from 0 to 2^32 - 1, so every product is exact in a double.
plain_draws <- function(count, seed) {
  states <- numeric(count)
  for (i in seq_len(count)) {
    seed <- (1664525 * seed + 1013904223) %% 2^32
    states[[i]] <- seed
  }
  (states + 0.5) / 2^32
}

plain_shuffle <- function(draws) {
  n <- length(draws) + 1
  order <- seq_len(n) - 1L
  for (i in n:2) {
    j <- floor(draws[[n - i + 1]] * i) + 1
    order[c(i, j)] <- order[c(j, i)]
  }
  order
}

plain_masks <- function(perm) {
  ranks <- order(perm)
  list(
    content = 1 * outer(ranks, ranks, ">="),
    query = 1 * outer(ranks, ranks, ">")
  )
}

plain_permutation_lm <- function(ids, n_layers, vocab_size, d_model, seed) {
  n <- length(ids)
  size <- vocab_size * d_model
  draws <- plain_draws(n - 1 + 2 * size, seed)
  weights <- function(skip, rows) {
    matrix(2 * draws[n - 1 + skip + seq_len(size)] - 1, rows, byrow = TRUE)
  }
  perm <- plain_shuffle(draws[seq_len(n - 1)])
  embeddings <- weights(0, vocab_size)
  output <- weights(size, d_model)
  masks <- plain_masks(perm)
  logprobs <- vapply(seq_len(n), function(t) {
    seen <- embeddings[ids[masks$query[t, ] == 1] + 1, , drop = FALSE]
    logits <- n_layers * (colSums(seen) / max(nrow(seen), 1)) %*% output
    logits <- logits - max(logits)
    logits[[ids[[t]] + 1]] - log(sum(exp(logits)))
  }, numeric(1))
  list(
    permutation = perm, content_mask = masks$content, query_mask = masks$query,
    logprobs = logprobs, embeddings = embeddings
  )
}
