digest_of <- function(text, algorithm, prefix = "") {
  path <- withr::local_tempfile()
  writeBin(charToRaw(text), path)
  file_digest(path, algorithm, charToRaw(prefix))
}

test_that("digests match the examples of FIPS 180", {
  texts <- c(
    "", "abc", "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
    strrep("a", 1e6)
  )
  expect_equal(unname(vapply(texts, digest_of, "", "sha1")), c(
    "da39a3ee5e6b4b0d3255bfef95601890afd80709",
    "a9993e364706816aba3e25717850c26c9cd0d89d",
    "84983e441c3bd26ebaae4aa1f95129e5e54670f1",
    "34aa973cd4c4daa4f61eeb2bdbad27316534016f"
  ))
  expected <- c(
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
    "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"
  )
  for (algorithm in c("sha256", "portable sha256")) {
    expect_equal(unname(vapply(texts, digest_of, "", algorithm)), expected)
  }
})

test_that("every length of padding matches Python's hashlib", {
  texts <- strrep("a", 0:130)
  digests <- rbind(
    vapply(texts, digest_of, "", "sha256"), vapply(texts, digest_of, "", "sha1")
  )
  expect_equal(
    digest_of(paste(digests, collapse = ""), "sha256"),
    "26234c19a7cb67f871b3cfef400dc2ec6da38367948b0cbcf5a855e9faa44060"
  )
})

test_that("a prefix counts as the start of the file", {
  whole <- digest_of(strrep("a", 200), "sha256")
  for (n in c(1, 64, 130, 200)) {
    rest <- strrep("a", 200 - n)
    expect_equal(digest_of(rest, "sha256", prefix = strrep("a", n)), whole)
  }
})

test_that("an etag is a SHA-256 or either kind of git object id", {
  path <- withr::local_tempfile()
  writeBin(as.raw(0:255), path)
  etags <- c(
    "40aff2e9d2d8922e47afd4648e6967497158785fbd1da870e7110266bf944880",
    "c86626638e0bc8cf47ca49bb1525b40e9737ee64",
    "a48b8cb64916e81947ff26bb9e96eec5228bbca67e70154027bcba7544c0d308"
  )
  for (etag in etags) expect_true(matches_etag(path, etag))
  writeBin(as.raw(255:0), path)
  for (etag in etags) expect_false(matches_etag(path, etag))
})

test_that("a file that cannot be read has no digest", {
  expect_error(file_digest(tempfile(), "sha1"), class = "gyre_error_file")
})
