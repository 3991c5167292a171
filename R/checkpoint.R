# The tensors of a checkpoint, under the names that the layers use.

# `files` is as with_files() gives it.
index_checkpoint <- function(files, call) {
  found <- files$first_of(c("model.safetensors", "model.safetensors.index.json"))
  if (is.null(found)) {
    abort_gyre("file", c(
      "{.val {files$label}} has no {.file model.safetensors}.",
      i = "gyre reads weights in the safetensors format."
    ), call = call)
  }
  parts <- if (endsWith(found, ".json")) shard_names(files, found, call) else found
  bind_rows(lapply(parts, \(x) index_safetensors(files$require(x), call)))
}

shard_names <- function(files, index_file, call) {
  path <- files$require(index_file)
  map <- read_json(path, call)[["weight_map"]]
  if (!is.list(map) || length(map) == 0 ||
    !all(vapply(map, rlang::is_string, TRUE))) {
    abort_gyre("file", "{.file {path}} has no {.field weight_map}.", call = call)
  }
  unique(unlist(map, use.names = FALSE))
}

# Drops the family's prefix, and brings TensorFlow's names up to date.
standardise_names <- function(index, family, call) {
  name <- sub(paste0("^", family, "\\."), "", index$name)
  name <- sub("LayerNorm\\.gamma$", "LayerNorm.weight", name)
  index$name <- sub("LayerNorm\\.beta$", "LayerNorm.bias", name)
  twice <- anyDuplicated(index$name)
  if (twice > 0) {
    abort_gyre(
      "file", "The checkpoint has two tensors for {.val {index$name[[twice]]}}.",
      call = call
    )
  }
  index
}
