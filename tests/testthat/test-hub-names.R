test_that("repository names follow the Hub's rules", {
  good <- c("a", "gpt2", "owner/model", "A-b_c.1/_d.E-2", strrep("a", 96))
  for (name in good) expect_true(is_hub_name(name), label = name)
  bad <- list(
    "", "a/b/c", "/a", "a/", "./a", "../a", "a..b", "a--b", "-a", "a.", "a.git",
    "a b", "a\n", "caf\u00e9", "\xff", "~/a", "C:\\a", strrep("a", 97),
    NA_character_, NULL, 1, c("a", "b")
  )
  for (name in bad) expect_false(is_hub_name(name), label = describe(name))
})

test_that("no path leaves its folder", {
  good <- c("", ".", "a", "./a", "a/b.json", "a..b", ".a", "caf\u00e9 x/")
  for (path in good) expect_true(inside_folder(path), label = path)
  bad <- list(
    "..", "../a", "a/../../b", "a/..", "/a", "\\a", "a\\..\\b", "C:a", ".. /a",
    "a\nb", "\xff", strrep("a", 1001), NA_character_, NULL, 1, list("a")
  )
  for (path in bad) expect_false(inside_folder(path), label = describe(path))
})

test_that("bad names are refused before any request", {
  local_fake_hub()
  repository <- hub_repository("owner/model")
  plan_hub()
  for (revision in list("", ".", "a/", "a//b", "../a", NA, NULL, 1)) {
    expect_error(fetch("a", revision), "revision", class = "gyre_error_input")
  }
  for (file in list("", ".", "../../refs/main", "/a", NULL)) {
    expect_error(hub_file(repository, file), class = "gyre_error_file")
  }
  expect_snapshot(error = TRUE, {
    hub_repository("a/b/c")
    hub_file(repository, "../{a}")
  })
  expect_equal(hub_log(), character())
})
