# RoFormer on one sequence, in plain R and double precision.
reference_roformer <- function(model, ids) {
  config <- model$config
  weight <- function(...) model$weights[[paste(..., sep = ".")]]
  dense <- function(x, ...) {
    t(weight(..., "weight") %*% t(x) + weight(..., "bias"))
  }
  norm <- function(x, ...) {
    x <- x - rowMeans(x)
    x <- x / sqrt(rowMeans(x^2) + config$layer_norm_eps)
    t(t(x) * weight(..., "LayerNorm.weight") + weight(..., "LayerNorm.bias"))
  }
  x <- weight("embeddings.word_embeddings.weight")[ids + 1, , drop = FALSE]
  x <- t(t(x) + weight("embeddings.token_type_embeddings.weight")[1, ])
  x <- norm(x, "embeddings")
  layers <- paste0("encoder.layer.", seq_len(config$num_hidden_layers) - 1)
  for (layer in layers) {
    qkv <- lapply(c("query", "key", "value"), function(name) {
      dense(x, layer, "attention.self", name)
    })
    mixed <- reference_attention(qkv, config)
    x <- x + dense(mixed, layer, "attention.output.dense")
    x <- norm(x, layer, "attention.output")
    inner <- dense(x, layer, "intermediate.dense")
    x <- x + dense(inner * pnorm(inner), layer, "output.dense")
    x <- norm(x, layer, "output")
  }
  x
}

reference_attention <- function(qkv, config) {
  width <- config$hidden_size / config$num_attention_heads
  angles <- outer(seq_len(nrow(qkv[[1]])), 1e4^(-seq(0, width - 1, 2) / width))
  heads <- lapply(seq_len(config$num_attention_heads) - 1, function(head) {
    own <- lapply(qkv, \(x) x[, head * width + seq_len(width), drop = FALSE])
    turn <- function(x) {
      (x[, c(TRUE, FALSE)] + 1i * x[, c(FALSE, TRUE)]) * exp(1i * angles)
    }
    scores <- Re(turn(own[[1]]) %*% t(Conj(turn(own[[2]])))) / sqrt(width)
    if (config$is_decoder) scores[upper.tri(scores)] <- -Inf
    weights <- exp(scores - apply(scores, 1, max))
    weights %*% own[[3]] / rowSums(weights)
  })
  do.call(cbind, heads)
}

# The positive half-precision numbers with these bits, by IEEE 754.
half_values <- function(bits) {
  exponent <- bits %/% 1024
  ((exponent > 0) + bits %% 1024 / 1024) * 2^(pmax(exponent, 1) - 15)
}
