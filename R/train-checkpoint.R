# The state of a run, and its copy on disk.

checkpoint_format_version <- 1L

# seed       from which every random choice follows
# records    one for each step so far; see add_record()
# unchecked  whether the last step still awaits its validation
# best       the lowest validation `loss`, and its `weights`
# setbacks   validations since then
# memory     XLNet's, for each part of the next step
# slots      on disk only: the trainer's weights and moments
saved_fields <- c("seed", "records", "unchecked", "best", "setbacks", "memory")

# Returns an environment with the state in `folder`, or with a new one. `data`
# is whatever the task is made from.
open_run <- function(folder, model, data, settings, call) {
  run <- rlang::new_environment(list(
    seed = draw_seed(), records = list(), unchecked = FALSE, best = NULL,
    setbacks = 0L, memory = NULL, saved_at = Sys.time()
  ))
  if (is.null(folder)) {
    return(run)
  }
  run$folder <- path.expand(check_path(folder, "checkpoint", call))
  run$fingerprint <- fingerprint(model, data, settings)
  path <- file.path(run$folder, "checkpoint.rds")
  if (file.exists(path)) {
    list2env(read_checkpoint(path, run$fingerprint, call), run)
  }
  # A folder that cannot be written should fail now, not after an hour.
  replace_files(run$folder, character(), identity, call)
  run
}

# Of values alone, which R's serialisation would not be.
hash_values <- function(x) {
  if (is.list(x)) x <- vapply(x, hash_values, "")
  if (is.factor(x)) x <- c(levels(x), as.character(x))
  rlang::hash(if (is.character(x)) {
    charToRaw(enc2utf8(paste(c(names(x), x), collapse = "\r")))
  } else {
    writeBin(as.double(x), raw(), endian = "little")
  })
}

# This leaves no copy in double precision with the weights.
hash_weights <- function(weights) {
  vapply(weights, \(x) rlang::hash(cpp_weight_bytes(x)), "")
}

fingerprint <- function(model, data, settings) {
  settings$checkpoint_seconds <- NULL
  weights <- hash_weights(model$weights)
  c(
    model = hash_values(list(model$config, weights, model$tokenizer$vocab)),
    data = hash_values(data),
    settings = hash_values(settings)
  )
}

# An uncompressed RDS file has no checksum of its own.
state_checksum <- function(saved) {
  saved$slots <- lapply(saved$slots, hash_weights)
  saved$best <- list(saved$best$loss, hash_weights(saved$best$weights))
  saved$records <- unlist(saved$records)
  saved$checksum <- NULL
  hash_values(saved)
}

read_checkpoint <- function(path, fingerprint, call) {
  saved <- read_whole_checkpoint(path, call)
  changed <- names(fingerprint)[fingerprint != saved$fingerprint]
  if (length(changed) > 0) {
    abort_gyre("input", c(
      "{.file {path}} is from a run with other {.field {changed}}.",
      i = "Repeat that run's call, after the same {.fn set.seed} if its model
           was random, or choose another {.arg checkpoint} folder."
    ), call = call)
  }
  saved[c(saved_fields, "slots")]
}

read_whole_checkpoint <- function(path, call) {
  or_null <- \(x) tryCatch(x, error = \(error) NULL, warning = \(warning) NULL)
  saved <- or_null(readRDS(path))
  if (isTRUE(or_null(saved$format_version > checkpoint_format_version))) {
    abort_gyre("unsupported", "{.file {path}} needs a newer gyre.", call = call)
  }
  if (!isTRUE(or_null(saved$checksum == state_checksum(saved)))) {
    abort_gyre("file", c(
      "{.file {path}} is damaged, or is not a checkpoint.",
      i = "Delete it to start again, or choose another {.arg checkpoint}."
    ), call = call)
  }
  saved
}

checkpoint_is_due <- function(run, settings) {
  waited <- difftime(Sys.time(), run$saved_at, units = "secs")
  !is.null(run$folder) && waited >= settings$checkpoint_seconds
}

save_checkpoint <- function(run, trainer, call) {
  if (is.null(run$folder)) {
    return()
  }
  slots <- rlang::set_names(c("weights", "means", "squares"))
  saved <- c(mget(c(saved_fields, "fingerprint"), run), list(
    format_version = checkpoint_format_version,
    slots = lapply(slots, \(slot) get_slot(trainer, slot, call))
  ))
  saved$checksum <- state_checksum(saved)
  # What a killed run was writing.
  stale <- list.files(run$folder, "^[.]writing-", TRUE, full.names = TRUE)
  unlink(stale, recursive = TRUE, expand = FALSE)
  write <- function(folder) {
    saveRDS(saved, file.path(folder, "checkpoint.rds"), compress = FALSE)
  }
  # With nothing moved aside, one rename replaces the old file. A full disk must
  # not cost the run itself.
  tryCatch(
    replace_files(run$folder, character(), write, call),
    gyre_error_file = function(error) {
      cli::cli_warn(
        "The checkpoint was not written. The model is not affected.",
        parent = error, class = c("gyre_warning_checkpoint", "gyre_warning")
      )
    }
  )
  run$saved_at <- Sys.time()
}
