// A language model's distributions over its vocabulary.
#pragma once

#include <functional>
#include <vector>

#include "models/model.h"

namespace gyre {

// Takes the number of a token of batch.output() and the log-probability of every word there, which
// it may change. Called from any thread.
using DistributionVisitor = std::function<void(size_t token, arma::fvec& log_probabilities)>;

// Holds the logits of only a few tokens at once.
void visit_distributions(Context& context, const Model& model, const Batch& batch,
                         const DistributionVisitor& visit);

// The `count` highest words, highest first, and the lower id first among equals. Words at minus
// infinity are left out.
std::vector<int> likeliest_words(const arma::fvec& scores, size_t count);

}  // namespace gyre
