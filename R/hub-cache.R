# A repository's folder in the cache, as huggingface_hub lays it out:
#
#   blobs/<etag>                a file's bytes
#   snapshots/<commit>/<file>   a link to its blob, or the file itself
#   refs/<revision>             the commit that a branch or tag names
#   .no_exist/<commit>/<file>   empty: the commit has no such file
#   trees/<commit>.json         all the commit's files, if Python listed them
#   trees/<commit>.gyre.json    their names, if gyre did

cache_folder <- function(repo) {
  file.path(hub_cache(), paste(c("models", path_parts(repo)), collapse = "--"))
}

snapshot_path <- function(repository, file) {
  file.path(hub_folder(repository), disk_name(file))
}

absence_path <- function(repository, file) {
  file.path(repository$folder, ".no_exist", repository$commit, disk_name(file))
}

revision_path <- function(folder, revision) {
  file.path(folder, "refs", disk_name(revision))
}

is_file <- function(path) {
  utils::file_test("-f", path)
}

# NULL unless the revision has a snapshot.
cached_commit <- function(folder, revision) {
  commit <- if (is_hash(revision)) {
    revision
  } else {
    or_null(trimws(read_utf8(revision_path(folder, revision))))
  }
  if (is_hash(commit) && dir.exists(file.path(folder, "snapshots", commit))) {
    commit
  }
}

cached_listing <- function(folder, commit) {
  tree <- file.path(folder, "trees", commit)
  ours <- or_null(as.character(read_json(paste0(tree, ".gyre.json"))))
  ours %||% or_null(python_listing(paste0(tree, ".json")))
}

python_listing <- function(path) {
  tree <- read_json(path)
  if (identical(tree[["format_version"]], 1L)) names(tree[["files"]])
}

note_listing <- function(repository, files) {
  repository$files <- files
  name <- paste0(repository$commit, ".gyre.json")
  path <- file.path(repository$folder, "trees", name)
  write_note(as.character(jsonlite::toJSON(files)), path, repository$folder)
  repository
}

note_revision <- function(repository) {
  if (!is_hash(repository$revision)) {
    path <- revision_path(repository$folder, repository$revision)
    write_note(repository$commit, path, repository$folder)
  }
}

# For notes, which only save requests: the cache may be read-only or damaged.
or_null <- function(expr) {
  tryCatch(suppressWarnings(expr), error = function(error) NULL)
}

write_note <- function(text, path, folder) {
  bytes <- charToRaw(text)
  if (is_file(path) && identical(or_null(read_utf8(path)), text)) {
    return()
  }
  temporary <- temporary_path(folder)
  on.exit(unlink(temporary, expand = FALSE))
  or_null({
    make_parent(temporary)
    writeBin(bytes, temporary)
    if (file.size(temporary) == length(bytes)) move_file(temporary, path, NULL)
  })
}
