test_that("a position sees what is earlier in the order", {
  query <- rbind(c(0, 0, 1), c(1, 0, 1), c(0, 0, 0))
  expect_identical(
    morie_geron_permutation_masks(c(2, 0, 1)),
    list(content = query + diag(3), query = query)
  )
})

test_that("the masks follow the definition at any length and thread count", {
  withr::local_seed(1)
  for (n in c(1, 2, 17, 400)) {
    perm <- sample(n) - 1
    expect_identical(morie_geron_permutation_masks(perm), plain_masks(perm))
  }
  expect_thread_invariant(function() morie_geron_permutation_masks(perm))
})

test_that("anything but a permutation from 0 is refused", {
  expect_snapshot(error = TRUE, {
    morie_geron_permutation_masks(c(3, 1, 2))
    morie_geron_permutation_masks(c(0, 1, 1))
    morie_geron_permutation_masks(c(0, 1, 5))
  })
  bad <- list(
    NULL, integer(), c(0, NA), c(0, 0.5), c(0, -1), c("0", "1"), c(FALSE, TRUE),
    matrix(0:3, 2), list(0, 1)
  )
  for (perm in bad) {
    expect_bad_input(morie_geron_permutation_masks(perm), "`perm`")
  }
  expect_error(
    morie_geron_permutation_masks(0:2e9),
    class = "gyre_error_memory"
  )
})
