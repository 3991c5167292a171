readers <- text_models("question_answering")
reader <- readers$bert

# Every span of at most `longest` tokens, best first.
all_spans <- function(starts, ends, longest) {
  spans <- expand.grid(first = seq_along(starts), last = seq_along(ends))
  spans <- spans[(spans$last - spans$first + 1) %in% seq_len(longest), ]
  spans$score <- starts[spans$first] * ends[spans$last]
  spans[order(-spans$score), ]
}

test_that("the search finds what trying every span does", {
  withr::local_seed(1)
  for (i in 1:100) {
    size <- sample(25, 1)
    starts <- sample(8, size, replace = TRUE) / 8 # with ties
    ends <- sample(8, size, replace = TRUE) / 8
    longest <- sample(12, 1)
    count <- sample(12, 1)
    want <- utils::head(all_spans(starts, ends, longest), count)
    expect_identical(cpp_best_spans(starts, ends, longest, count), c(want))
  }
})

test_that("answers are the best spans of forward()'s logits", {
  context <- "The  caf\u00e9 turns."
  for (model in readers) {
    encoded <- lapply(encode_text(model, "a b", context), unlist)
    own <- encoded$token_type_ids == 1 & !is.na(encoded$start)
    logits <- forward_text(model, "a b", context)$logits[1, own, ]
    start <- encoded$start[own]
    end <- tapply(encoded$end[own], start, max)
    chance <- rowsum(apply(logits, 2, plain_softmax), start)
    want <- all_spans(chance[, 1], chance[, 2], 3)[1:5, ]
    x <- answer_question(
      model, "a b", context,
      top_k = 5, max_answer_tokens = 3
    )
    expect_identical(x$start, unique(start)[want$first])
    expect_identical(x$end, as.vector(end[want$last]))
    expect_identical(x$answer, substring(context, x$start, x$end))
    expect_close(x$score, want$score, 1e-5)
    expect_same_alone(\(x) answer_question(model, "a", x)[-1])
  }
})

test_that("a long context has one softmax over its windows' cores", {
  words <- strsplit(letter_text(42), " ")[[1]]
  window <- function(span, core) {
    context <- paste(words[span], collapse = " ")
    forward_text(reader, "a", context)$logits[1, 3 + match(core, span), ]
  }
  logits <- rbind(window(1:28, 1:14), window(8:35, 15:28), window(15:42, 29:42))
  want <- all_spans(plain_softmax(logits[, 1]), plain_softmax(logits[, 2]), 30)
  x <- answer_question(reader, "a", letter_text(42), top_k = 10000)
  expect_close(x$score, want$score, 1e-5)
  expect_identical(x$start[1:5], 2L * want$first[1:5] - 1L)
})

test_that("either argument recycles, and NA and empty inputs keep a row", {
  x <- answer_question(reader, "a", c(p = "b c", q = NA, r = " "), top_k = 2)
  expect_named(
    x, c("text_id", "name", "question", "answer", "start", "end", "score")
  )
  expect_identical(row.names(x), c("p", "p.1", "q", "r"))
  expect_identical(x$text_id, c(1L, 1:3))
  expect_identical(is.na(x$answer), c(FALSE, FALSE, TRUE, TRUE))
  y <- answer_question(reader, c("", NA), "b")
  expect_identical(y$answer, c("b", NA))
  expect_identical(answer_question(reader, "a", character()), y[0, ])
})

test_that("bad arguments are named", {
  expect_snapshot(error = TRUE, {
    answer_question(text_models()$bert, "a", "b")
    answer_question(reader, "a", NULL)
    answer_question(reader, c("a", "b"), c("a", "b", "c"))
    answer_question(reader, "a", "b", top_k = 0)
    answer_question(reader, letter_text(25), letter_text(25))
    answer_question(reader, "a", letter_text(40), long = "error")
  })
})
