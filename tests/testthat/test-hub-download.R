test_that("a mirror that answers directly works too", {
  local_fake_hub(mirror = TRUE)
  expect_equal(read_fake_model(), fake_model)
})

test_that("bytes of the wrong checksum or size are discarded", {
  local_fake_hub()
  for (body in c(strrep("x", 7e5), strrep("weights", 1e5 + 1))) {
    plan_fault("GET /storage", body = body)
    expect_download_error(read_fake_model(), "checksum")
    expect_no_weights()
  }
  expect_snapshot(fetch("model.safetensors"), error = TRUE)
})

test_that("a dropped connection leaves nothing, and is tried again", {
  local_fake_hub()
  for (headers in list(list("Content-Length" = "700000"), list())) {
    plan_fault("GET /storage", body = strrep("weights", 5e4), headers = headers)
    expect_download_error(read_fake_model(), "connection")
    expect_length(grep("GET /storage", hub_log()), 3)
    expect_no_weights()
  }
  plan_fault("GET /storage", body = "weights", times = 2)
  expect_equal(read_fake_model(), fake_model)
})

test_that("a stalled download times out", {
  local_fake_hub()
  withr::local_envvar(HF_HUB_DOWNLOAD_TIMEOUT = "1")
  withr::local_options(gyre.hub_waits = numeric())
  plan_fault("GET /storage", delay = 30)
  expect_download_error(read_fake_model(), "connection")
  expect_no_weights()
})

test_that("Ctrl-C stops a download and leaves nothing", {
  skip_on_os("windows")
  for (start in list(NULL, strrep("weights", 5e4))) {
    local_fake_hub()
    plan_fault("GET /storage", delay = 30, start = start)
    process <- fetch_in_background()
    wait_until(function() any(grepl("GET /storage", hub_log())))
    Sys.sleep(0.1)
    expect_match(cache_files(), "incomplete", all = FALSE)
    process$interrupt()
    process$wait()
    expect_s3_class(process$get_result(), "interrupt")
    expect_length(grep("GET /storage", hub_log()), 1)
    expect_no_weights()
  }
})

test_that("an etag that is no checksum stays out of the cache", {
  local_fake_hub()
  for (etag in c("../../escaped", strrep("g", 40), "\"\"")) {
    plan_fault("HEAD", headers = list(ETag = etag))
    expect_download_error(fetch("config.json"), "valid checksum")
  }
  expect_match(cache_files(), "^trees/")
})

test_that("a 404 for a listed file is an error, not an absence", {
  local_fake_hub()
  plan_fault("resolve", 404)
  expect_download_error(fetch("config.json"), "404")
  plan_hub(fault = NULL)
  expect_equal(read_fake_model(), fake_model)
})

test_that("a download shows its progress", {
  local_fake_hub()
  withr::local_options(cli.progress_handlers_only = "logger")
  expect_output(fetch("model.safetensors"), "0/(7e.05|700000) created.*done")
})
