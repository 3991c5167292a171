#include "tasks/scoring.h"

#include "tasks/vocabulary.h"

namespace gyre {
namespace {

// Collects passes into batches, and runs each when it is full. The ids of a pass's outputs are the
// words that are asked about.
class Scorer {
 public:
  Scorer(Context& context, const Model& model, const Past& past,
         const std::function<void(size_t)>& progress)
      : context_(context), model_(model), past_(past), progress_(progress) {
    start_batch();
  }

  void feed(Token token) {
    token.place = static_cast<int>(batch_.input.tokens().size() - pass_start());
    batch_.input.add(token);
  }

  void ask(Token token, int word) {
    token.id = word;
    outputs().add(token);
  }

  void close(size_t sequence) {
    batch_.input.close();
    outputs().close();
    if (!past_.spans.empty()) batch_.past.spans.push_back(past_.spans[sequence]);
    load_ += batch_.weight(batch_.input.count() - 1);
    if (load_ >= Batch::kPartTokens) run();
  }

  std::vector<double> finish() {
    if (load_ > 0) run();
    return std::move(scores_);
  }

 private:
  size_t pass_start() const { return batch_.input.start(batch_.input.count()); }
  std::optional<Sequences>& slot() {
    return model_.family() == Family::xlnet ? batch_.targets : batch_.picked;
  }
  Sequences& outputs() { return slot().value(); }

  void start_batch() {
    batch_ = {};
    batch_.past.inputs = past_.inputs;
    slot().emplace();
    load_ = 0;
  }

  void run() {
    const std::vector<int> words = outputs().all(&Token::id);
    const size_t done = scores_.size();
    scores_.resize(done + words.size());
    visit_distributions(context_, model_, batch_, [&](size_t i, arma::fvec& log_probabilities) {
      scores_[done + i] = log_probabilities[words[i]];
    });
    progress_(words.size());
    start_batch();
  }

  Context& context_;
  const Model& model_;
  const Past& past_;
  const std::function<void(size_t)>& progress_;
  Batch batch_;
  size_t load_ = 0;
  std::vector<double> scores_;
};

void one_pass(Scorer& scorer, const Token* begin, const Token* end, Scoring method) {
  for (const Token* token = begin; token != end; ++token) {
    Token fed = *token;
    if (method == Scoring::causal) fed.rank = 0;
    scorer.feed(fed);
    if (method == Scoring::ordered && token->rank > 0) scorer.ask(fed, token->id);
    if (method == Scoring::causal && token + 1 != end && token[1].rank > 0) {
      scorer.ask(fed, token[1].id);
    }
  }
}

void pass_for(Scorer& scorer, const Token* begin, const Token* end, const Token* target,
              Scoring method, int mask_id) {
  Token asked = *target;
  asked.rank = 1;
  if (method == Scoring::bidirectional) asked.place = -1;
  for (const Token* token = begin; token != end; ++token) {
    if (method == Scoring::bidirectional && token->rank >= target->rank) continue;
    if (method == Scoring::bidirectional && token < target) ++asked.place;
    scorer.feed({token == target ? mask_id : token->id, token->segment, token->position});
  }
  scorer.ask(asked, target->id);
}

}  // namespace

std::vector<double> score(Context& context, const Model& model, const Batch& text, Scoring method,
                          int mask_id, const std::function<void(size_t)>& progress) {
  Scorer scorer(context, model, text.past, progress);
  for (size_t i = 0; i < text.input.count(); ++i) {
    const Token *begin = text.input.begin(i), *end = text.input.end(i);
    if (method == Scoring::causal || method == Scoring::ordered) {
      one_pass(scorer, begin, end, method);
      scorer.close(i);
      continue;
    }
    for (const Token* target = begin; target != end; ++target) {
      if (target->rank == 0) continue;
      pass_for(scorer, begin, end, target, method, mask_id);
      scorer.close(i);
    }
  }
  return scorer.finish();
}

}  // namespace gyre
