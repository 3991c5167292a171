#' The history of training
#'
#' [pretrain()] and [fine_tune()] leave a data frame in `model$history`, with a
#' row for each step: `step`, `epoch`, `learning_rate`, the batch's mean `loss`,
#' its `gradient_norm` before clipping, its `tokens`, and the `validation_loss`
#' where that was measured. `plot()` draws both losses.
#'
#' @param x A history, or a model that has one.
#' @param ... Arguments for [plot()].
#' @returns `x`, invisibly.
#' @inherit pretrain examples
#' @name gyre_history
#' @export
plot.gyre_history <- function(x, ...) {
  if (nrow(x) == 0) {
    abort_gyre("input", "The history has no step to draw.")
  }
  checked <- !is.na(x$validation_loss)
  colours <- c(training = "#0072B2", validation = "#D55E00")
  frame <- list(
    x = x$epoch, y = x$loss, type = "l", col = "grey80", xlab = "Epoch",
    ylab = "Loss", las = 1, bty = "l",
    ylim = range(x$loss, x$validation_loss, finite = TRUE)
  )
  do.call(plot, utils::modifyList(frame, list(...)))
  trend <- stats::lowess(x$epoch, x$loss, f = 0.1, iter = 0)
  graphics::lines(trend, col = colours[[1]], lwd = 2)
  graphics::lines(x$epoch[checked], x$validation_loss[checked],
    type = "o", pch = 16, col = colours[[2]], lwd = 2
  )
  shown <- colours[c(TRUE, any(checked))]
  graphics::legend("topright", names(shown), col = shown, lwd = 2, bty = "n")
  invisible(x)
}

#' @rdname gyre_history
#' @export
plot.gyre_model <- function(x, ...) {
  if (is.null(x[["history"]])) {
    abort_gyre("model", "The model has no history of training to draw.")
  }
  plot(x$history, ...)
  invisible(x)
}

record_fields <- c(
  "learning_rate", "loss", "gradient_norm", "tokens", "validation_loss"
)

# The list leaves `run` for a moment, so that R changes it without a copy.
add_record <- function(run, step, record) {
  force(record)
  records <- run$records
  run$records <- NULL
  records[[step]] <- rlang::set_names(record, record_fields)
  run$records <- records
}

as_history <- function(records, steps_per_epoch) {
  step <- seq_along(records)
  values <- matrix(
    as.double(unlist(records)),
    ncol = length(record_fields), byrow = TRUE,
    dimnames = list(NULL, record_fields)
  )
  history <- data.frame(step, epoch = step / steps_per_epoch, values)
  structure(history, class = c("gyre_history", "data.frame"))
}

# Returns function(record), which moves a bar that lasts as long as `frame`.
training_progress <- function(done, steps, frame = caller_env()) {
  bar <- cli::cli_progress_bar(
    total = steps - done, .envir = frame, auto_terminate = FALSE,
    format = "Training {cli::pb_bar} {cli::pb_status} | ETA {cli::pb_eta}"
  )
  so_far <- rlang::new_environment()
  so_far$tokens <- 0
  start <- Sys.time()
  function(record) {
    so_far$tokens <- so_far$tokens + record[["tokens"]]
    loss <- record[["loss"]]
    so_far$loss <- 0.9 * (so_far$loss %||% loss) + 0.1 * loss
    seconds <- as.double(Sys.time()) - as.double(start)
    cli::cli_progress_update(id = bar, .envir = frame, status = sprintf(
      "loss %.3f | %.0f tokens/s", so_far$loss, so_far$tokens / seconds
    ))
  }
}
