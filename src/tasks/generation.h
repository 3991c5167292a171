// Continues prompts, a token at a time.
#pragma once

#include <functional>
#include <vector>

#include "models/model.h"

namespace gyre {

struct Sampling {
  double temperature;  // 0 takes the likeliest word
  size_t top_k;
  double top_p;
  std::vector<int> banned, stops;
};

struct Generation {
  Sampling sampling;
  size_t window;  // the most tokens of context
  size_t prefix;  // the special tokens that start every window
  bool ordered;   // XLNet: whether each token sees only those before it
  // Whether a token's keys and values stay the same as the text grows, so that they can be kept.
  bool incremental;
  arma::mat draws;  // uniform: a row for each new token, a column for each prompt
};

// Each prompt's new ids, without the one that stopped it. Calls progress(n) after n more steps.
std::vector<std::vector<int>> generate(Context& context, const Model& model, const Batch& prompts,
                                       const Generation& job,
                                       const std::function<void(size_t)>& progress);

}  // namespace gyre
