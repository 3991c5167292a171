# transformers' logits; see tools/fixtures/heads.py.
inputs <- expected_of("heads/inputs")
cases <- dir(fixture("heads"), "^(roformer|bert|xlnet)-")
head_fixture <- function(name, ...) read_model(fixture("heads", name), ...)

test_that("every head of every family has a fixture", {
  for (family in names(family_labels)) {
    wanted <- paste(family, heads_of(family)[-1], sep = "-")
    expect_identical(setdiff(wanted, cases), character())
  }
})

for (name in cases) {
  test_that(paste("the logits are transformers':", name), {
    model <- head_fixture(name)
    expect_identical(model$head, strsplit(name, "-")[[1]][[2]])
    expect_identical(
      model$config$tie_word_embeddings, !grepl("untied|differing", name)
    )
    want <- expected_of(file.path("heads", name))$logits
    on_every_instruction_set(function() {
      expect_close(forward(model, inputs)$logits, want)
    })
  })
}
