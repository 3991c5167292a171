// The log-probabilities of a text's own tokens.
#pragma once

#include <functional>
#include <vector>

#include "models/model.h"

namespace gyre {

enum class Scoring {
  masked,         // each token from all the others, with the mask token in its place
  causal,         // each token from the output of the one before it
  ordered,        // XLNet in one pass: every token sees only lower ranks
  bidirectional,  // XLNet, a pass for each token: the lower ranks all see each other
};

// What masked scoring hides.
struct Masking {
  int id = 0;               // the mask token
  std::vector<int> counts;  // for each output, how many tokens are masked from it on
};

// One value for each token of text.output(). In causal scoring, none of them may start its
// sequence. Calls progress(n) when n more are done.
std::vector<double> score(Context& context, const Model& model, const Batch& text, Scoring method,
                          const Masking& masking, const std::function<void(size_t)>& progress);

}  // namespace gyre
