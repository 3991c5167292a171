#include "models/heads.h"

#include "base/error.h"

namespace gyre {

Head::Head(const Scope& root, Family family, Task task, const Config& config,
           const Parameter& words, const Linear* pooler) {
  if (task == Task::language) {
    predict_words(root, family, config, words);
  } else if (task == Task::token) {
    if (family != Family::xlnet) input_dropout_ = config.head_dropout;
    output_.emplace(root / "classifier", config.width, config.labels);
  } else if (task == Task::answer) {
    output_.emplace(root / "qa_outputs", config.width, 2);  // the answer's start and its end
  } else {
    judge_sequence(root, family, task, config, pooler);
  }
}

void Head::predict_words(const Scope& root, Family family, const Config& config,
                         const Parameter& words) {
  const bool is_xlnet = family == Family::xlnet;
  const Scope scope = root / (is_xlnet ? "lm_loss" : "cls.predictions");
  if (!is_xlnet) {
    dense_.emplace(scope / "transform.dense", config.width, words.inputs, config.activation);
    norm_.emplace(scope / "transform.LayerNorm", words.inputs, config.norm_epsilon);
  }
  const Scope own = scope / (is_xlnet ? "weight" : "decoder.weight");
  const Parameter weight = config.tied ? words : own.matrix(words.outputs, words.inputs);
  output_.emplace(weight, (scope / "bias").vector(words.outputs, Init::zeros));
}

void Head::judge_sequence(const Scope& root, Family family, Task task, const Config& config,
                          const Linear* pooler) {
  const size_t width = config.width, outputs = task == Task::choice ? 1 : config.labels;
  if (family == Family::xlnet) {
    dense_.emplace(root / "sequence_summary.summary", width, width, config.summary,
                   config.head_dropout);
    output_.emplace(root / "logits_proj", width, outputs);
  } else if (family == Family::bert) {
    if (!pooler) fail<ModelError>("This head reads BERT's pooler, which the model lacks.");
    dense_.emplace(*pooler).dropout = config.head_dropout;
    output_.emplace(root / "classifier", width, outputs);
  } else if (task == Task::choice) {
    output_.emplace(root / "classifier", width, outputs);
  } else {
    dense_.emplace(root / "classifier.dense", width, width, config.activation, config.head_dropout);
    input_dropout_ = config.head_dropout;
    output_.emplace(root / "classifier.out_proj", width, outputs);
  }
}

}  // namespace gyre
