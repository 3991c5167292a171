thread_count <- function(call = caller_env()) {
  threads <- getOption("gyre.threads") %||% default_thread_count()
  check_count(threads, max = 1024, arg = "options(gyre.threads)", call = call)
}

default_thread_count <- function() {
  if (in_forked_child()) {
    return(1L)
  }
  checking <- Sys.getenv(c("_R_CHECK_PACKAGE_NAME_", "_R_CHECK_LIMIT_CORES_"))
  min(the$cores, if (any(nzchar(checking))) 2L)
}

# The process id misses a child that is the first to load gyre.
in_forked_child <- function() {
  if (Sys.getpid() != the$pid) {
    return(TRUE)
  }
  is_child <- if (isNamespaceLoaded("parallel")) {
    get0("isChild", asNamespace("parallel"))
  }
  !is.null(is_child) && is_child()
}
