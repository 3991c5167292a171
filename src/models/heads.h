// What turns a trunk's output into logits.
#pragma once

#include <optional>
#include <vector>

#include "layers/basic.h"
#include "layers/config.h"
#include "ops/dropout.h"

namespace gyre {

enum class Family { roformer, bert, xlnet };
enum class Task { none, language, sequence, token, answer, choice };

// Every head is logits = output(norm(dense(x))), with some of those steps absent.
class Head {
 public:
  // `pooler` is null if the model has none.
  Head(const Scope& root, Family family, Task task, const Config& config, const Parameter& words,
       const Linear* pooler);

  // All but the last step. Scoring takes that one in blocks, as a vocabulary is wide.
  Tensor features(Context& context, Tensor x) const {
    x = dropout(context, x, input_dropout_);
    if (dense_) x = (*dense_)(context, x);
    return norm_ ? (*norm_)(context, std::move(x)) : x;
  }

  const Linear& output() const { return *output_; }

  Tensor operator()(Context& context, const Tensor& x) const {
    return output()(context, features(context, x));
  }

 private:
  void predict_words(const Scope& root, Family family, const Config& config,
                     const Parameter& words);
  void judge_sequence(const Scope& root, Family family, Task task, const Config& config,
                      const Linear* pooler);

  std::optional<Linear> dense_, output_;
  std::optional<LayerNorm> norm_;
  float input_dropout_ = 0;
};

}  // namespace gyre
