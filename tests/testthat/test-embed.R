model <- read_model(fixture("sentences"))
texts <- unlist(read_json(fixture("sentences", "texts.json")))
bare <- replace(model, "sentence", list(NULL))

test_that("a folder's modules are followed as sentence-transformers does", {
  want <- expected_of("sentences")
  on_every_instruction_set(function() {
    expect_close(embed_text(model, texts, long = "truncate"), want$whole)
  })
  expect_close(
    embed_text(model, texts, long = "truncate", prompt = "Query: "),
    want$prompted
  )
  for (mode in names(legacy_pooling_fields)) {
    expect_close(embed_text(bare, texts, mode, long = "truncate"), want[[mode]])
  }
})

test_that("`normalize` overrides the folder", {
  raw <- embed_text(model, texts, normalize = FALSE)
  expect_gt(max(abs(rowSums(raw^2) - 1)), 0.1)
  expect_close(raw / sqrt(rowSums(raw^2)), embed_text(model, texts), 1e-12)
  unit <- embed_text(bare, texts, normalize = TRUE)
  expect_close(rowSums(unit^2), rep(1, 6), 1e-12)
})

test_that("NA, empty and named texts keep their rows", {
  x <- embed_text(model, c(a = "the", b = NA, c = ""))
  expect_identical(rownames(x), c("a", "b", "c"))
  expect_identical(x["b", ], rep(NA_real_, 7))
  expect_identical(unname(x[-2, ]), embed_text(model, factor(c("the", ""))))
  expect_identical(embed_text(model, NA), matrix(NA_real_, 1, 7))
  expect_identical(dim(embed_text(model, character())), c(0L, 7L))
})

test_that("a marked encoding makes no difference", {
  latin1 <- iconv("caf\u00e9s", "UTF-8", "latin1")
  expect_identical(embed_text(model, latin1), embed_text(model, "caf\u00e9s"))
  expect_refused(embed_text(model, c("a", "\xff")), "text\\[2\\]")
})

test_that("a row depends on neither the other texts nor the threads", {
  many <- rep(texts, 160) # more than one slab
  expect_gt(length(text_slabs(nchar(many))), 1)
  solo <- withr::with_options(list(gyre.threads = 1), {
    do.call(rbind, lapply(texts, embed_text, model = model))
  })
  expect_identical(embed_text(model, many), solo[rep(1:6, 160), ])
})

test_that("a long text is the weighted mean of its windows", {
  parts <- c(strrep("the ", 21), paste(strrep("wheel ", 18), "turns"))
  whole <- paste(parts, collapse = "")
  alone <- embed_text(bare, parts, c("mean", "max"))
  want <- c(
    colSums(alone[, 1:18] * c(23, 22)) / 45, apply(alone[, 19:36], 2, max)
  )
  expect_close(c(embed_text(bare, whole, c("mean", "max"))), want, 1e-12)
  expect_refused(embed_text(bare, c(NA, whole), long = "error"), "text\\[2\\]")
})

test_that("each window starts with the prompt", {
  parts <- c(strrep("the ", 20), strrep("wheel ", 20))
  embed <- function(x) embed_text(bare, x, prompt = "query: ")
  expect_close(c(embed(paste(parts, collapse = ""))), colMeans(embed(parts)), 1e-12)
})

test_that("windows cover every token once, and end with whole words", {
  withr::local_seed(1)
  for (i in 1:50) {
    room <- sample(12:40, 1)
    words <- rep(1:60, sample(3, 60, replace = TRUE))
    sizes <- window_sizes(words, room)
    ends <- utils::head(cumsum(sizes), -1)
    expect_identical(sum(sizes), length(words))
    expect_true(all(sizes <= room & sizes > room / 4))
    expect_true(all(words[ends] != words[ends + 1]))
  }
  expect_identical(window_sizes(rep(1L, 10), 4L), c(4L, 3L, 3L))
})

test_that("a longer limit on a RoFormer reaches embed_text()", {
  short <- tiny(vocab_size = 99, tokenizer = model)
  long <- strrep("the ", 100)
  expect_refused(embed_text(short, long, long = "error"), "takes 32")
  longer <- update(short, max_position_embeddings = 2000)
  state <- forward(longer, encode_text(longer, long))$last_hidden_state
  expect_close(c(embed_text(longer, long)), colMeans(state[1, , ]), 1e-5)
})

test_that("bad arguments are named", {
  expect_refused(embed_text(tiny(), "a"), "no tokenizer", "model")
  expect_refused(embed_text(model, 1), "character vector")
  expect_refused(embed_text(model, "a", "median"), "pooling")
  expect_refused(embed_text(model, "a", "cls"), "takes 54 features")
  expect_refused(embed_text(model, "a", normalise = TRUE), "normalize")
  expect_refused(embed_text(model, "a", max_length = 2), "no room")
  expect_refused(embed_text(model, "a", max_length = 41), "max_length")
  mismatched <- replace(tiny(), "tokenizer", list(model$tokenizer))
  expect_refused(embed_text(mismatched, "zz"), "does not fit", "model")
})
