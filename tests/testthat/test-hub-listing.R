test_that("an answer that is no listing stays out of the cache", {
  local_fake_hub()
  listing <- function(sha, siblings = "[]") {
    sprintf('{"sha": "%s", "siblings": %s}', sha, siblings)
  }
  bodies <- c(
    "", "<html>Sign in</html>", "[]", "1", listing("../../escaped"),
    listing(old_commit, "null"), listing(old_commit, '[{"rfilename": 1}]')
  )
  for (body in bodies) {
    plan_fault("api", body = body)
    expect_download_error(fetch("a"), "valid commit")
  }
  plan_fault("api", body = listing(new_commit))
  expect_download_error(fetch("a", old_commit))
  expect_equal(cache_files(), character())
})

test_that("an endless listing is cut off", {
  local_fake_hub()
  plan_fault("api", body = strrep(" ", 1e6))
  expect_error(
    request_body(hub_url("api", NULL), 10, "it", NULL, limit = 1000), "no end"
  )
})
