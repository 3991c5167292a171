// What a model is trained to do on one batch.
#pragma once

#include <functional>
#include <vector>

#include "models/model.h"

namespace gyre {

struct Objective {
  enum class Loss {
    classes,  // `labels` has one for each output: a word or a class
    across,   // `labels` has one for each logit of each of the `runs` of outputs
    binary,   // `truth` is laid out as the logits
    squared,
  };

  Loss loss;
  std::vector<int> labels;
  std::vector<size_t> runs;
  arma::mat truth;
  std::vector<double> weights;  // one for each class, or none
  float scale;                  // of the gradient: one over all that the step averages
};

// The summed loss. With a tape, also calls before_backward() and adds to the gradients, unless the
// loss is not finite.
double evaluate(Context& context, const Model& model, const Batch& batch,
                const Objective& objective, const std::function<void()>& before_backward);

}  // namespace gyre
