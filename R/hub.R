# A Hub repository at one commit. The handle is an environment, so that it keeps
# what it learns: the commit's `files`, or that the Hub is `unreachable`.

# Returns `read(repository)`. A cached branch moves to a new commit only once
# that has been read whole; if it cannot be, the cached commit is read instead.
with_hub_repository <- function(repo, revision, read, call = caller_env()) {
  repository <- hub_repository(repo, revision, call)
  cached <- cached_commit(repository$folder, revision)
  if (is.null(cached) || cached == repository$commit) {
    return(read(repository))
  }
  result <- tryCatch(
    read(repository),
    gyre_error_download = identity, gyre_error_file = identity
  )
  if (inherits(result, "gyre_error")) {
    return(read(fall_back(repo, revision, cached, result)))
  }
  note_revision(repository)
  result
}

hub_repository <- function(repo, revision = "main", call = caller_env()) {
  if (!is_hub_name(repo)) {
    abort_argument(repo, "a name such as \"owner/model\"", "repo", call)
  }
  revision <- check_revision(revision, call)
  cached <- cached_commit(cache_folder(repo), revision)
  if (!is.null(cached) && (is_hash(revision) || hub_offline())) {
    return(new_repository(repo, revision, cached))
  }
  listing <- if (is.null(cached)) {
    list_patiently(repo, revision, call)
  } else {
    list_quickly(repo, revision, call)
  }
  if (rlang::is_condition(listing)) {
    return(fall_back(repo, revision, cached, listing))
  }
  note_listing(new_repository(repo, revision, listing$commit), listing$files)
}

hub_folder <- function(repository) {
  file.path(repository$folder, "snapshots", repository$commit)
}

# The file's path, or NULL if the commit has no such file. If the cache does not
# say and the Hub cannot be asked, that is an error: NULL would be a guess.
hub_file <- function(repository, file, call = caller_env()) {
  file <- check_hub_file(file, call)
  if (is.na(known_to_exist(repository, file))) {
    if (hub_offline()) abort_offline(file_label(repository, file), call)
    listing <- list_patiently(repository$repo, repository$commit, call)
    note_listing(repository, listing$files)
  }
  if (!known_to_exist(repository, file)) {
    write_note("", absence_path(repository, file), repository$folder)
    return(NULL)
  }
  if (!is_file(snapshot_path(repository, file))) {
    download_file(repository, file, call)
  }
  if (is.null(cached_commit(repository$folder, repository$revision))) {
    note_revision(repository)
  }
  snapshot_path(repository, file)
}

# TRUE, FALSE, or NA if the cache does not say and the Hub cannot be asked.
# Downloads nothing.
hub_has_file <- function(repository, file, call = caller_env()) {
  file <- check_hub_file(file, call)
  may_ask <- !hub_offline() && !repository$unreachable
  if (may_ask && is.na(known_to_exist(repository, file))) {
    listing <- list_quickly(repository$repo, repository$commit, call)
    repository$unreachable <- rlang::is_condition(listing)
    if (!repository$unreachable) note_listing(repository, listing$files)
  }
  known_to_exist(repository, file)
}

new_repository <- function(repo, revision, commit, unreachable = FALSE) {
  folder <- cache_folder(repo)
  rlang::new_environment(list(
    repo = repo, revision = revision, commit = commit, folder = folder,
    files = cached_listing(folder, commit), unreachable = unreachable
  ))
}

fall_back <- function(repo, revision, commit, error) {
  cli::cli_inform(c(
    "Using the cached copy of {.val {repo}}, commit {substr(commit, 1, 7)}.",
    i = "{rlang::cnd_header(error)}"
  ), class = "gyre_message_cached")
  new_repository(repo, revision, commit, inherits(error, "gyre_error_download"))
}

known_to_exist <- function(repository, file) {
  if (is_file(snapshot_path(repository, file))) {
    TRUE
  } else if (!is.null(repository$files)) {
    file %in% repository$files
  } else if (is_file(absence_path(repository, file))) {
    FALSE
  } else {
    NA
  }
}
