#' Known checkpoints
#'
#' The checkpoints that `weights =` can name in [roformer()], [bert()] and
#' [xlnet()]. Any other folder or Hub repository of these families opens with
#' [read_model()].
#'
#' @returns A data frame with each checkpoint's `name`, `family`, Hub
#'   `repository` and `language`, whether it is the `default` that
#'   `pretrained = TRUE` loads, and a `description`.
#' @examples
#' model_weights()[c("name", "family", "default")]
#' @export
model_weights <- function() {
  checkpoint <- function(family, repository, language, description) {
    name <- basename(repository)
    data.frame(name, family, repository, language, description)
  }
  table <- rbind(
    checkpoint(
      "roformer", "junnyu/roformer_chinese_base", "Chinese",
      "The paper's word-level model"
    ),
    checkpoint(
      "roformer", "junnyu/roformer_chinese_small", "Chinese",
      "Small, word-level"
    ),
    checkpoint(
      "roformer", "junnyu/roformer_chinese_char_base", "Chinese",
      "Base, character-level"
    ),
    checkpoint(
      "roformer", "junnyu/roformer_chinese_char_small", "Chinese",
      "Small, character-level"
    ),
    checkpoint("xlnet", "xlnet/xlnet-base-cased", "English", "Base, cased"),
    checkpoint("xlnet", "xlnet/xlnet-large-cased", "English", "Large, cased"),
    checkpoint(
      "bert", "google-bert/bert-base-uncased", "English", "Base, lower case"
    ),
    checkpoint("bert", "google-bert/bert-base-cased", "English", "Base, cased"),
    checkpoint(
      "bert", "google-bert/bert-base-multilingual-cased", "multilingual",
      "Base, cased"
    ),
    checkpoint(
      "bert", "sentence-transformers/all-MiniLM-L6-v2", "English",
      "Sentence embeddings"
    ),
    checkpoint("bert", "dslim/bert-base-NER", "English", "Named entities"),
    checkpoint(
      "bert", "cross-encoder/ms-marco-MiniLM-L6-v2", "English",
      "Relevance of a passage to a query"
    )
  )
  cbind(table[1:4], default = !duplicated(table$family), table[5])
}

# The folder or repository that the arguments ask for, or NULL for none.
choose_checkpoint <- function(family, pretrained, weights, call) {
  if (!rlang::is_bool(pretrained) && !rlang::is_string(pretrained)) {
    wanted <- "TRUE, FALSE, a folder or a Hub repository"
    abort_argument(pretrained, wanted, "pretrained", call)
  }
  if (is.null(weights) && !isTRUE(pretrained)) {
    return(if (is.character(pretrained)) pretrained)
  }
  known <- model_weights()
  known <- known[known$family == family, ]
  name <- weights %||% known$name[known$default]
  name <- check_choice(name, known$name, "weights", call)
  known$repository[known$name == name]
}
