# Names that go into paths and URLs. Each test takes any value, and answers
# TRUE or FALSE.

string_matches <- function(x, pattern) {
  rlang::is_string(x) && grepl(pattern, x, perl = TRUE, useBytes = TRUE)
}

is_hub_name <- function(x) {
  part <- "[A-Za-z0-9_]([A-Za-z0-9_.-]{0,94}[A-Za-z0-9_])?"
  string_matches(x, sprintf("^(%s/)?%s\\z", part, part)) &&
    !string_matches(x, "--|\\.\\.|\\.git$")
}

# A commit or an etag.
is_hash <- function(x) {
  string_matches(x, "^([0-9a-f]{40}|[0-9a-f]{64})\\z")
}

# Whether `file.path(folder, path)` stays in `folder` on every system. "" and
# "." are the folder itself. Windows also splits at "\", starts a drive with ":"
# and ignores the spaces and dots that end a name.
inside_folder <- function(path) {
  rlang::is_string(path) && nchar(path, "bytes") <= 1000 &&
    validUTF8(path) &&
    !string_matches(path, "^/|[\\\\:\\x01-\\x1f\\x7f]|(^|/)[. ]{2,}(/|$)")
}

# A Unix file name is bytes. Unmarked, R passes them on even in a C locale.
disk_name <- function(name) {
  if (.Platform$OS.type == "unix") Encoding(name) <- "unknown"
  name
}

# "./a//b" is "a/b".
path_parts <- function(path) {
  parts <- strsplit(path, "/", fixed = TRUE)[[1]]
  parts[!parts %in% c("", ".")]
}

# Returns the name as the Hub lists it.
check_hub_file <- function(file, call) {
  if (!inside_folder(file) || length(path_parts(file)) == 0) {
    abort_gyre(
      "file", "{describe(file)} does not name a file in the model's folder.",
      call = call
    )
  }
  paste(path_parts(file), collapse = "/")
}

# A revision is also a path, under refs/.
check_revision <- function(revision, call) {
  if (!inside_folder(revision) || string_matches(revision, "(^|/)\\.?(/|$)")) {
    abort_argument(revision, "a branch, a tag or a commit", "revision", call)
  }
  as.character(revision)
}
