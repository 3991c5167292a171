# Checks that the files that Rcpp and roxygen2 write are current, by writing
# them again in a copy. Run from the checkout's root, with gyre installed.

regenerate_in_copy <- function() {
  copy <- tempfile()
  dir.create(copy)
  parts <- c("DESCRIPTION", "R", "data", "inst", "man", "src")
  file.copy(parts[file.exists(parts)], copy, recursive = TRUE)
  # Neither generator replaces a file that it takes to be written by hand.
  outputs <- c("man/*.Rd", "R/RcppExports.R", "src/RcppExports.cpp")
  unlink(file.path(copy, outputs))
  writeLines(readLines("NAMESPACE"), file.path(copy, "NAMESPACE"))
  Rcpp::compileAttributes(copy)
  log <- utils::capture.output(
    roxygen2::roxygenise(copy, load_code = "installed"),
    type = "message"
  )
  writeLines(grep("^Writing ", log, value = TRUE, invert = TRUE))
  copy
}

# Other versions of roxygen2 word the same pages differently.
has_same_roxygen <- function() {
  wrote <- read.dcf("DESCRIPTION", "RoxygenNote")[[1]]
  identical(wrote, format(utils::packageVersion("roxygen2")))
}

is_current <- function(file, copy, compare_text) {
  both <- c(file, file.path(copy, file))
  all(file.exists(both)) &&
    (!compare_text || identical(readLines(both[[1]]), readLines(both[[2]])))
}

# Markdown ends a table's row with its line, so a wrapped row becomes two, and
# one of them ends in an empty cell.
has_wrapped_row <- function(page) {
  any(grepl("\\\\tab +\\\\cr", readLines(page)))
}

wrapped <- Filter(has_wrapped_row, Sys.glob("man/*.Rd"))
if (length(wrapped) > 0) {
  stop(
    "A table's row ends in an empty cell in ", toString(wrapped), ".\n",
    "Fit each row on one line, or use a list.",
    call. = FALSE
  )
}

copy <- regenerate_in_copy()
pages <- list.files(file.path(c(".", copy), "man"), "[.]Rd$")
from_roxygen <- c("NAMESPACE", file.path("man", unique(pages)))
from_rcpp <- c("R/RcppExports.R", "src/RcppExports.cpp")
if (!has_same_roxygen()) {
  message("roxygen2 is not RoxygenNote's version: comparing file names only.")
}
current <- c(
  vapply(from_rcpp, is_current, NA, copy, TRUE),
  vapply(from_roxygen, is_current, NA, copy, has_same_roxygen())
)
if (!all(current)) {
  stop(
    "Out of date: ", toString(names(current)[!current]), ".\n",
    "Run Rcpp::compileAttributes() and roxygen2::roxygenise().",
    call. = FALSE
  )
}
