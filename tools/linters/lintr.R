# Runs lintr on all the R code. Run from the checkout's root, with gyre
# installed: lintr looks names up in its namespace.

top_level_names <- function(file) {
  assigns <- function(x) is.call(x) && identical(x[[1]], quote(`<-`))
  assignments <- Filter(assigns, as.list(parse(file, encoding = "UTF-8")))
  vapply(assignments, function(x) deparse(x[[2]])[[1]], "")
}

# lintr sees one file at a time, but tests call their helpers, and scripts
# source those helpers and each other.
shared_names <- function(folder, files) {
  names_in <- function(files) unlist(lapply(files, top_level_names))
  helpers <- Sys.glob("tests/testthat/helper*.R")
  switch(folder,
    R = character(),
    tests = c(getNamespaceExports("testthat"), names_in(helpers)),
    names_in(c(helpers, files))
  )
}

lint_folder <- function(folder) {
  files <- list.files(folder, "[.]R(md)?$", full.names = TRUE, recursive = TRUE)
  shared <- attach(NULL, name = "shared")
  on.exit(detach("shared"))
  for (name in shared_names(folder, grep("R$", files, value = TRUE))) {
    assign(name, function(...) NULL, shared)
  }
  files <- setdiff(files, "R/RcppExports.R")
  unlist(lapply(files, lintr::lint), recursive = FALSE)
}

# lintr does not see that a message's "{name}" uses the variable `name`.
is_used_in_message <- function(lint) {
  if (!grepl("assigned but may not be used", lint$message)) {
    return(FALSE)
  }
  name <- sub("^local variable .(.*). assigned.*", "\\1", lint$message)
  lines <- readLines(lint$filename)
  later <- lines[-seq_len(lint$line_number)]
  rest_of_function <- later[cumsum(startsWith(later, "}")) == 0]
  any(grepl(sprintf("\".*[{][^}]*\\b%s\\b", name), rest_of_function))
}

invisible(loadNamespace("gyre"))
folders <- c("R", "tests", "tools", "bench", "vignettes")
lints <- unlist(lapply(folders, lint_folder), recursive = FALSE)
lints <- Filter(Negate(is_used_in_message), lints)
for (lint in lints) print(lint)
quit(status = as.integer(length(lints) > 0))
