# The configuration fields of each family: their defaults and their checks.

activations <- c(
  "gelu", "gelu_new", "relu", "silu", "swish", "tanh", "linear",
  "gelu_python", "gelu_fast", "gelu_pytorch_tanh"
)

encoder_defaults <- list(
  hidden_size = 768L,
  num_hidden_layers = 12L,
  num_attention_heads = 12L,
  intermediate_size = 3072L,
  hidden_act = "gelu",
  layer_norm_eps = 1e-12,
  type_vocab_size = 2L,
  pad_token_id = 0L,
  is_decoder = FALSE,
  add_pooling_layer = TRUE,
  pooler_activation = "tanh",
  initializer_range = 0.02,
  hidden_dropout_prob = 0.1,
  attention_probs_dropout_prob = 0.1,
  classifier_dropout = NULL,
  tie_word_embeddings = TRUE
)

config_defaults <- list(
  roformer = c(
    list(vocab_size = 50000L, max_position_embeddings = 1536L),
    encoder_defaults,
    list(
      embedding_size = NULL, rotary_base = 10000, rotary_value = FALSE,
      rope_scaling = NULL
    )
  ),
  bert = c(
    list(vocab_size = 30522L, max_position_embeddings = 512L),
    encoder_defaults
  )
)

# The limits are far above any published encoder's, and keep every product of
# sizes exact.
check_field <- function(name, x, call) {
  or_null <- function(check, ...) {
    if (!is.null(x)) check(x, ..., arg = name, call = call)
  }
  switch(name,
    vocab_size = ,
    type_vocab_size = ,
    max_position_embeddings = check_count(x, 1, 2^24, name, call),
    hidden_size = ,
    intermediate_size = ,
    num_attention_heads = check_count(x, 1, 2^20, name, call),
    embedding_size = or_null(check_count, 1, 2^20),
    num_hidden_layers = check_count(x, 1, 1000, name, call),
    pad_token_id = or_null(check_count, 0),
    hidden_act = ,
    pooler_activation = check_choice(x, activations, name, call),
    layer_norm_eps = ,
    initializer_range = check_single(x, name, call),
    rotary_base = check_number(x, 1, name, call),
    hidden_dropout_prob = ,
    attention_probs_dropout_prob = check_rate(x, name, call),
    classifier_dropout = or_null(check_rate),
    rope_scaling = x,
    check_flag(x, name, call)
  )
}

check_rate <- function(x, arg, call) {
  if (!is_number(x) || x < 0 || x >= 1) {
    abort_argument(x, "a number from 0 to below 1", arg, call)
  }
  as.double(x)
}

check_single <- function(x, arg, call) {
  if (!is_number(x) || x < 1e-30 || x > 1e30) {
    abort_argument(x, "a number from 1e-30 to 1e30", arg, call)
  }
  as.double(x)
}

# Returns every field of the family, in the types that C++ expects.
# `trained_length` is what RoPE scaling stretches, unless it says otherwise.
check_config <- function(family, fields, trained_length = NULL,
                         call = caller_env()) {
  config <- config_defaults[[family]]
  check_names(fields, names(config), "configuration field", call)
  config[names(fields)] <- fields
  config[] <- lapply(names(config), \(x) check_field(x, config[[x]], call))
  check_heads(config, even = family == "roformer", call)
  if (!is.null(config$pad_token_id)) {
    last_id <- config$vocab_size - 1
    check_count(config$pad_token_id, 0, last_id, "pad_token_id", call)
  }
  if (family == "roformer") {
    config$embedding_size <- config$embedding_size %||% config$hidden_size
    config["rope_scaling"] <- list(check_rope_scaling(
      config$rope_scaling, trained_length %||% config$max_position_embeddings,
      "rope_scaling", call
    ))
  }
  config
}

check_heads <- function(config, even, call) {
  width <- config$hidden_size / config$num_attention_heads
  problem <- if (width != trunc(width)) {
    "{.arg hidden_size} must be a multiple of {.arg num_attention_heads}."
  } else if (even && width %% 2 == 1) {
    "RoPE turns pairs of features, so a head's width must be even."
  }
  if (!is.null(problem)) {
    abort_gyre("input", c(
      problem,
      x = "{.arg hidden_size} / {.arg num_attention_heads} is
           {config$hidden_size} / {config$num_attention_heads}."
    ), call = call)
  }
}

# `config` is a checked one, whose weights exist already.
override_config <- function(family, config, overrides, call) {
  check_names(overrides, names(config), "configuration field", call)
  trained_length <- config$rope_scaling$original_max_position_embeddings %||%
    config$max_position_embeddings
  changed <- config
  changed[names(overrides)] <- overrides
  changed <- check_config(family, changed, trained_length, call)
  if (family == "bert" && changed$max_position_embeddings != trained_length) {
    abort_gyre("input", c(
      "{.arg max_position_embeddings} of a BERT with weights cannot change.",
      i = "It has one learned vector for each of {trained_length} positions."
    ), call = call)
  }
  changed
}
