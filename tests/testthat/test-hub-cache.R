test_that("the layout is huggingface_hub's", {
  skip_on_os("windows")
  local_fake_hub()
  read_fake_model()
  expect_setequal(cache_files(), c(
    "refs/main", sprintf("trees/%s.gyre.json", old_commit),
    file.path(".no_exist", old_commit, "modules.json"),
    file.path("blobs", vapply(fake_files, `[[`, "", "etag")),
    file.path("snapshots", old_commit, names(fake_files))
  ))
  folder <- file.path(Sys.getenv("HF_HOME"), "hub", "models--owner--model")
  expect_equal(read_utf8(file.path(folder, "refs", "main")), old_commit)
  expect_equal(
    Sys.readlink(fetch("1_Pooling/config.json")),
    paste0("../../../blobs/", fake_files[["1_Pooling/config.json"]]$etag)
  )
})

test_that("offline, a file that Python never asked about is unknown", {
  local_hub_home()
  write_python_cache()
  withr::local_envvar(HF_HUB_OFFLINE = "TRUE")
  repository <- hub_repository("owner/model")
  expect_equal(read_utf8(hub_file(repository, "config.json")), "{}")
  expect_null(hub_file(repository, "vocab.txt"))
  expect_identical(hub_has_file(repository, "modules.json"), NA)
  expect_download_error(fetch("modules.json"))
})

test_that("Python's list of files settles what is absent", {
  local_hub_home()
  write_python_cache("trees/*.json" = '{
    "format_version": 1, "files": {"modules.json": {"size": 1, "blob_id": ""}}
  }')
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  repository <- hub_repository("owner/model")
  expect_true(hub_has_file(repository, "modules.json"))
  expect_false(hub_has_file(repository, "tokenizer.json"))
})

test_that("unknown files cost one request in all", {
  local_fake_hub()
  write_python_cache()
  files <- c("model.safetensors", "modules.json")
  ask <- function() {
    repository <- hub_repository("owner/model", old_commit)
    unname(vapply(files, hub_has_file, NA, repository = repository))
  }
  plan_fault("", 503)
  expect_identical(ask(), c(NA, NA))
  expect_length(hub_log(), 1)
  plan_hub(fault = NULL)
  expect_identical(c(ask(), ask()), c(TRUE, FALSE, TRUE, FALSE))
  expect_length(hub_log(), 1)
})

test_that("damaged notes are ignored, then mended", {
  local_fake_hub()
  write_python_cache("trees/*.gyre.json" = "[")
  folder <- cache_folder("owner/model")
  writeLines("../..", file.path(folder, "refs", "main"))
  expect_null(cached_commit(folder, "main"))
  expect_null(fetch("modules.json", old_commit))
  expect_equal(cached_listing(folder, old_commit), names(fake_files))
  fetch("config.json")
  expect_equal(cached_commit(folder, "main"), old_commit)
})

test_that("a file with an accent is found in a C locale", {
  skip_on_os("windows")
  local_hub_home()
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  withr::local_locale(c(LC_CTYPE = "C"))
  write_python_cache()
  repository <- hub_repository("owner/model")
  name <- rawToChar(as.raw(c(0xc3, 0xa9)))
  writeLines("x", file.path(hub_folder(repository), name))
  expect_equal(readLines(hub_file(repository, "\u00e9")), "x")
})
