# config.json, as transformers reads and writes it.

family_labels <- c(roformer = "RoFormer", bert = "BERT", xlnet = "XLNet")

# Settings that change the network, with the only value that gyre runs.
fixed_settings <- list(
  position_embedding_type = "absolute",
  add_cross_attention = FALSE,
  norm_type = "layer_norm",
  use_bias = TRUE,
  quantization_config = NULL
)

# transformers' XLNet is the large one unless its file says otherwise.
xlnet_file_defaults <- list(
  d_model = 1024L, n_layer = 24L, n_head = 16L, d_inner = 4096L, mem_len = 512L
)

# Returns the `family`, its checked `config` and the `architectures` it names.
read_config <- function(path, call) {
  json <- read_json(path, call)
  family <- json[["model_type"]]
  if (!rlang::is_string(family, names(family_labels))) {
    abort_gyre("unsupported", c(
      "gyre cannot run a model whose {.field model_type} is
       {describe(family)}.",
      i = "It runs {.val {names(family_labels)}}."
    ), call = call)
  }
  check_format_version(json[["gyre_format_version"]] %||% 1L, call)
  refuse_variants(json, family, call)
  if (family == "roformer") {
    json <- read_rope_fields(json)
  }
  if (family == "xlnet") {
    json <- replace(xlnet_file_defaults, names(json), json)
    json$vocab_size <- json[["vocab_size"]] %||% json[["n_token"]]
  }
  json$id2label <- labels_in_order(json[["id2label"]])
  json$num_labels <- if (is.null(json$id2label)) json[["num_labels"]]
  fields <- json[intersect(names(json), names(config_defaults[[family]]))]
  list(
    family = family,
    config = blame_file(path, call, check_config(family, fields, call = NULL)),
    architectures = as.character(unlist(json[["architectures"]]))
  )
}

# From {"1": "b", "0": "a"} to c("a", "b"). An id that is absent gives NA.
labels_in_order <- function(id2label) {
  if (length(id2label) > 0) {
    as.character(unlist(id2label)[as.character(seq_along(id2label) - 1L)])
  }
}

refuse_variants <- function(json, family, call) {
  settings <- c(fixed_settings, summary_use_proj = family == "xlnet")
  for (name in names(settings)) {
    value <- json[[name]]
    if (!is.null(value) && !identical(value, settings[[name]])) {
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
  if (!is.null(config$rope_scaling)) {
    config$rope_parameters <-
      c(config$rope_scaling, rope_theta = config$rotary_base)
  }
  config$rope_scaling <- NULL
  if (model$head == "question_answering" && config$num_labels != 2) {
    # transformers sizes this head by the labels, and needs a start and an end.
    config[c("num_labels", "id2label")] <- NULL
  }
  labels <- config$id2label
  config$id2label <- NULL
  if (!is.null(labels)) {
    ids <- seq_along(labels) - 1L
    config$id2label <- rlang::set_names(as.list(labels), ids)
    config$label2id <- rlang::set_names(as.list(ids), labels)
  }
  write_json(c(
    list(
      model_type = model$family,
      architectures = list(architecture_name(model$family, model$head)),
      dtype = "float32",
      gyre_format_version = model_format_version
    ),
    config
  ), path)
}
