# A package has one namespace, so a second definition silently replaces the
# first. Test helpers would hide the package's own.

defined_in <- function(file) {
  assignments <- Filter(\(x) is.call(x) && x[[1]] == "<-", parse(file))
  vapply(assignments, \(x) deparse(x[[2]]), "")
}

files <- Sys.glob(c("R/*.R", "tests/testthat/helper*.R"))
defined <- unlist(lapply(files, defined_in))
if (anyDuplicated(defined)) {
  stop("Defined twice: ", toString(defined[duplicated(defined)]), call. = FALSE)
}
