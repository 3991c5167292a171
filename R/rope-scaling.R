rope_scaling_types <- c("linear", "dynamic", "yarn", "llama3")

# The fields of one type beside `rope_type` and `factor`, with their defaults.
rope_scaling_defaults <- function(type, factor, trained_length) {
  trained <- list(original_max_position_embeddings = trained_length)
  switch(type,
    linear = list(),
    dynamic = trained,
    yarn = c(trained, list(
      attention_factor = 1 + 0.1 * log(max(factor, 1)),
      beta_fast = 32, beta_slow = 1, truncate = TRUE
    )),
    llama3 = c(trained, list(low_freq_factor = 1, high_freq_factor = 4))
  )
}

# Returns NULL, or a list with every field of its type.
check_rope_scaling <- function(scaling, trained_length = NULL,
                               arg = caller_arg(scaling), call = caller_env()) {
  force(arg)
  if (is.null(scaling)) {
    return(NULL)
  }
  if (!is.list(scaling)) {
    wanted <- "NULL or a list such as list(rope_type = \"linear\", factor = 2)"
    abort_argument(scaling, wanted, arg, call)
  }
  field <- function(name) paste0(arg, "$", name)
  type <- scaling[["rope_type"]] %||% scaling[["type"]]
  type <- check_choice(type, rope_scaling_types, field("rope_type"), call)
  factor <- check_number(scaling[["factor"]], 0, field("factor"), call)
  fields <- rope_scaling_defaults(type, factor, trained_length)
  known <- c("rope_type", "type", "factor", names(fields))
  check_names(scaling, known, paste(type, "scaling field"), call)
  for (name in names(fields)) {
    value <- scaling[[name]] %||% fields[[name]]
    fields[[name]] <- if (name == "truncate") {
      check_flag(value, field(name), call)
    } else {
      check_number(value, 0, field(name), call)
    }
  }
  check_rising(fields, "beta_slow", "beta_fast", call)
  check_rising(fields, "low_freq_factor", "high_freq_factor", call)
  c(list(rope_type = type, factor = factor), fields)
}

check_rising <- function(fields, low, high, call) {
  if (isTRUE(fields[[low]] >= fields[[high]])) {
    abort_gyre("input", c(
      "{.arg {low}} must be below {.arg {high}}.",
      x = "They are {fields[[low]]} and {fields[[high]]}."
    ), call = call)
  }
}
