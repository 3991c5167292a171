test_that("WordPiece tokens are told apart and shown without their prefix", {
  tokenizer <- folder_tokenizer(vocab = c(fixture_pieces(), "##", "###"))
  ids <- token_id(c("turn", "##ing", "[UNK]", "##", "###"), tokenizer$vocab)
  expect_identical(which(continues_word(tokenizer, ids)), c(2L, 5L))
  expect_identical(
    piece_text(tokenizer, ids), c("turn", "ing", "[UNK]", "##", "#")
  )
  expect_identical(
    decode_continuation(tokenizer, list(ids[1:2], ids[2:1], integer())),
    c(" turning", "ing turn", "")
  )
})

test_that("Unigram tokens are told apart and shown without their space", {
  tokenizer <- unigram_tokenizer()
  tokens <- c("\u2581turn", "ing", "\u2581", "<unk>", "<sep>")
  ids <- token_id(tokens, tokenizer$vocab)
  expect_identical(which(continues_word(tokenizer, ids)), c(2L, 4L))
  expect_identical(
    piece_text(tokenizer, ids), c("turn", "ing", "", "<unk>", "<sep>")
  )
  expect_identical(
    decode_continuation(tokenizer, list(ids[1:2], ids[2:1], ids[3:2])),
    c(" turning", "ing turn", " ing")
  )
  expect_identical(piece_text(tokenizer, integer()), character())
  expect_error(piece_text(tokenizer, 1000), class = "gyre_error_input")
})
