local_cores <- function(cores, env = parent.frame()) {
  withr::local_options(gyre.threads = NULL, .local_envir = env)
  rlang::local_bindings(cores = cores, .env = the, .frame = env)
}

test_that("the option sets the thread count, and is checked", {
  withr::local_options(gyre.threads = 5)
  expect_identical(thread_count(), 5L)
  withr::local_options(gyre.threads = 0)
  expect_error(thread_count(), "gyre.threads", class = "gyre_error_input")
})

test_that("the default is every core, but two under R CMD check", {
  local_cores(8L)
  withr::local_envvar(
    "_R_CHECK_PACKAGE_NAME_" = NA, "_R_CHECK_LIMIT_CORES_" = NA
  )
  expect_identical(thread_count(), 8L)
  withr::local_envvar("_R_CHECK_PACKAGE_NAME_" = "gyre")
  expect_identical(thread_count(), 2L)
})

test_that("a forked child takes one thread", {
  skip_on_os("windows")
  local_cores(8L)
  child <- parallel::mcparallel(thread_count())
  expect_identical(parallel::mccollect(child)[[1]], 1L)
})
