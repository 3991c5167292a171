test_that("a cached model costs one request, and none by commit or offline", {
  local_fake_hub()
  expect_equal(read_fake_model(), fake_model)
  plan_hub()
  expect_equal(read_fake_model(), fake_model)
  expect_length(hub_log(), 1)
  expect_equal(read_fake_model(old_commit), fake_model)
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  expect_equal(expect_silent(read_fake_model()), fake_model)
  expect_length(hub_log(), 1)
})

test_that("a handle stays at its commit when the branch moves", {
  local_fake_hub()
  repository <- hub_repository("owner/model")
  plan_hub(refs = list(main = new_commit))
  path <- hub_file(repository, "./config.json")
  expect_equal(path, file.path(hub_folder(repository), "config.json"))
  expect_equal(read_utf8(path), fake_model$config.json)
})

test_that("tags, pull requests and commits are revisions", {
  revisions <- c("refs/pr/1", "v1#%41{x}", new_commit)
  local_fake_hub(refs = rlang::rep_named(revisions[1:2], list(new_commit)))
  for (offline in c("0", "1")) {
    withr::local_envvar(HF_HUB_OFFLINE = offline)
    for (revision in revisions) {
      expect_equal(read_utf8(fetch("config.json", revision)), new_config$text)
    }
  }
  refs <- grep("^refs", cache_files(), value = TRUE)
  expect_setequal(refs, file.path("refs", revisions[1:2]))
})

test_that("a moved branch downloads only what changed", {
  local_fake_hub()
  read_fake_model()
  plan_hub(refs = list(main = new_commit))
  expect_equal(read_fake_model()$config.json, new_config$text)
  skip_on_os("windows")
  expect_false(any(grepl("GET.*safetensors", hub_log())))
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  expect_equal(read_fake_model()$config.json, new_config$text)
})

test_that("a new commit that cannot be fetched leaves the cached one", {
  local_fake_hub()
  read_fake_model()
  plan_hub(refs = list(main = new_commit))
  plan_fault("safetensors", 500)
  expect_message(model <- read_fake_model(), class = "gyre_message_cached")
  expect_equal(model, fake_model)
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  expect_equal(read_fake_model(), fake_model)
})

test_that("a cached model opens after one try at a Hub in trouble", {
  local_fake_hub()
  read_fake_model()
  withr::local_envvar(HF_HUB_ETAG_TIMEOUT = "0.5")
  faults <- list(503, 429, 401, list(body = "<html>"), list(delay = 5))
  for (fault in faults) {
    do.call(plan_fault, c("", as.list(fault)))
    expect_message(model <- read_fake_model(), class = "gyre_message_cached")
    expect_equal(model, fake_model)
    expect_length(hub_log(), 1)
  }
  plan_fault("", 503)
  expect_snapshot(model <- read_fake_model(), transform = hide_port)
})

test_that("a cached model opens when the server is gone", {
  local_fake_hub()
  read_fake_model()
  server <- webfakes::new_app_process(webfakes::new_app())
  withr::local_envvar(HF_ENDPOINT = server$url())
  server$stop()
  expect_message(model <- read_fake_model(), "connection")
  expect_equal(model, fake_model)
  expect_download_error(fetch("a", "v2"), "connection")
})

test_that("offline, a half-finished download is not a smaller model", {
  local_fake_hub()
  fetch("config.json")
  withr::local_envvar(HF_HUB_OFFLINE = "1")
  repository <- hub_repository("owner/model")
  expect_true(hub_has_file(repository, "1_Pooling/config.json"))
  expect_null(hub_file(repository, "never-asked.json"))
  expect_download_error(read_fake_model(), "1_Pooling")
  expect_download_error(fetch("a", "v2"), "HF_HUB_OFFLINE")
})

test_that("the real Hub serves a file", {
  skip_if_no_hub()
  withr::local_envvar(HF_HUB_CACHE = withr::local_tempdir())
  repository <- hub_repository(real_repo)
  expect_equal(read_json(hub_file(repository, "config.json"))$hidden_size, 384)
  expect_null(hub_file(repository, "absent.json"))
})
