# Writes a model's sentence-transformers modules.

# The older spellings, which every release of sentence-transformers reads.
write_sentence_files <- function(sentence, width, folder) {
  types <- c("Pooling", vapply(sentence$steps, function(step) {
    c(dense = "Dense", normalize = "Normalize")[[step$type]]
  }, ""))
  paths <- paste0(seq_along(types), "_", types)
  modules <- Map(function(index, path, type) {
    list(
      idx = index, name = as.character(index), path = path,
      type = paste0("sentence_transformers.models.", type)
    )
  }, c(0L, seq_along(types)), c("", paths), c("Transformer", types))
  write <- function(x, ...) write_json(x, file.path(folder, ...))
  write(modules, "modules.json")
  write(
    list(
      max_seq_length = sentence$max_length, do_lower_case = sentence$lowercase
    ),
    "sentence_bert_config.json"
  )
  write(
    list(
      prompts = rlang::set_names(
        sentence$prompts, rlang::names2(sentence$prompts)
      ),
      default_prompt_name = sentence$default_prompt
    ),
    "config_sentence_transformers.json"
  )
  lapply(file.path(folder, paths), dir.create)
  write(pooling_json(sentence, width), paths[[1]], "config.json")
  for (i in which(types == "Dense")) {
    write_dense(sentence$steps[[i - 1]], file.path(folder, paths[[i]]))
  }
}

pooling_json <- function(sentence, width) {
  chosen <- names(legacy_pooling_fields) %in% sentence$pooling
  in_order <- identical(names(legacy_pooling_fields)[chosen], sentence$pooling)
  modes <- if (in_order) {
    rlang::set_names(as.list(chosen), legacy_pooling_fields)
  } else {
    list(pooling_mode = as.list(sentence$pooling))
  }
  c(
    list(word_embedding_dimension = width), modes,
    list(include_prompt = sentence$include_prompt)
  )
}

write_dense <- function(step, folder) {
  write_json(list(
    in_features = step$inputs, out_features = step$outputs, bias = TRUE,
    activation_function = torch_activations[[step$activation]]
  ), file.path(folder, "config.json"))
  write_safetensors(step$weights, file.path(folder, "model.safetensors"))
}
