// What pretraining hides from the model, for it to predict.
#pragma once

#include <vector>

#include "base/random.h"

namespace gyre {

// One sequence's tokens.
enum class TokenKind { special, word_start, word_rest };
using Kinds = std::vector<TokenKind>;

// BERT's choice of targets: a `share` of the tokens, at least one, each as likely as any other.
std::vector<bool> choose_tokens(const Kinds& kinds, double share, RandomStream& random);

// XLNet's: spans of 1 to 5 words, shorter ones more often, each within a stretch 1 / `share` times
// as long. Single tokens then make up the share.
std::vector<bool> choose_spans(const Kinds& kinds, double share, RandomStream& random);

// Ranks under which context sees only context, and a target also sees the targets before it in a
// random order, or in that of the text. The tokens before `split` see none of those after it.
std::vector<int> rank_targets(const std::vector<bool>& targets, std::size_t split, bool shuffled,
                              RandomStream& random);

}  // namespace gyre
