# config.json, as transformers reads and writes it.

family_labels <- c(roformer = "RoFormer", bert = "BERT")

# Settings that change the network, with the only value that gyre runs.
fixed_settings <- list(
  position_embedding_type = "absolute",
  add_cross_attention = FALSE,
  norm_type = "layer_norm",
  use_bias = TRUE,
  quantization_config = NULL
)

# Returns the `family` and its checked `config`.
read_config <- function(path, call) {
  json <- read_json(path, call)
  family <- json[["model_type"]]
  if (!rlang::is_string(family, names(family_labels))) {
    abort_gyre("unsupported", c(
      "gyre cannot run a model whose {.field model_type} is {describe(family)}.",
      i = "It runs {.val {names(family_labels)}}."
    ), call = call)
  }
  check_format_version(json[["gyre_format_version"]] %||% 1L, call)
  refuse_variants(json, call)
  if (family == "roformer") {
    json <- read_rope_fields(json)
  }
  fields <- json[intersect(names(json), names(config_defaults[[family]]))]
  config <- blame_file(path, call, check_config(family, fields, call = NULL))
  list(family = family, config = config)
}

refuse_variants <- function(json, call) {
  for (name in names(fixed_settings)) {
    value <- json[[name]]
    if (!is.null(value) && !identical(value, fixed_settings[[name]])) {
      v2 <- name %in% c("norm_type", "use_bias")
      abort_gyre("unsupported", c(
        "gyre cannot run a model whose {.field {name}} is {describe(value)}.",
        i = if (v2) "That marks RoFormerV2, which is a different network."
      ), call = call)
    }
  }
}

# transformers has spelt these in two ways.
read_rope_fields <- function(json) {
  rope <- json[["rope_parameters"]] %||% json[["rope_scaling"]]
  if (!is.null(rope) && !is.list(rope)) {
    return(replace(json, "rope_scaling", list(rope)))
  }
  json$rotary_base <- json[["rotary_base"]] %||% rope[["rope_theta"]] %||%
    json[["rope_theta"]]
  rope$rope_theta <- NULL
  scaled <- length(rope) > 0 && !identical(rope, list(rope_type = "default"))
  json$rope_scaling <- if (scaled) rope
  json
}

write_config <- function(model, path) {
  config <- model$config
  config$rope_scaling <- config$rope_scaling # an unset one is left out
  write_json(c(
    list(
      model_type = model$family,
      architectures = list(architecture_name(model)),
      dtype = "float32",
      gyre_format_version = model_format_version
    ),
    config
  ), path)
}

architecture_name <- function(model) {
  paste0(c(roformer = "RoFormer", bert = "Bert")[[model$family]], "Model")
}
