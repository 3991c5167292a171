#include "models/model.h"

#include "base/error.h"
#include "models/bert.h"
#include "models/roformer.h"
#include "models/xlnet.h"

namespace gyre {
namespace {

std::unique_ptr<Trunk> make_trunk(Family family, const Scope& scope, const Config& config) {
  if (family == Family::bert) return std::make_unique<Bert>(scope, config);
  if (family == Family::xlnet) return std::make_unique<XLNet>(scope, config);
  return std::make_unique<RoFormer>(scope, config);
}

Sequences ends_of(const Sequences& input, bool last) {
  Sequences ends;
  for (size_t i = 0; i < input.count(); ++i) {
    if (input.length(i) == 0) fail<InputError>("An empty text has no token to stand for it.");
    ends.add(last ? *(input.end(i) - 1) : *input.begin(i));
    ends.close();
  }
  return ends;
}

}  // namespace

Model::Model(const Architecture& architecture, const ParameterSource& source)
    : architecture_(architecture) {
  const auto& [family, task, config] = architecture;
  const Scope root(source);
  trunk_ = make_trunk(family, root, config);
  if (config.pooler) {
    pooler_.emplace(root / "pooler.dense", config.width, config.width, *config.pooler);
  }
  if (task != Task::none) {
    head_.emplace(root, family, task, config, trunk_->words(), pooler_ ? &*pooler_ : nullptr);
  }
}

Sequences Model::summary_tokens(const Sequences& input) const {
  const bool roformer_choice = family() == Family::roformer && task() == Task::choice;
  return ends_of(input, config().summarises_last || roformer_choice);
}

Tensor Model::pool_first(Context& context, const Tensor& hidden, const Sequences& input) const {
  if (!pooler_) return nullptr;
  return (*pooler_)(context, gather(context, hidden, input.locate(ends_of(input, false))));
}

const Head& Model::head() const {
  if (!head_) fail<ModelError>("The model has no head.");
  return *head_;
}

}  // namespace gyre
