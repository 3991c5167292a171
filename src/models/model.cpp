#include "models/model.h"

#include "models/bert.h"
#include "models/roformer.h"
#include "ops/pooling.h"

namespace gyre {
namespace {

std::unique_ptr<Trunk> make_trunk(Family family, const Scope& scope, const Config& config) {
  if (family == Family::bert) return std::make_unique<Bert>(scope, config);
  return std::make_unique<RoFormer>(scope, config);
}

}  // namespace

Model::Model(const Architecture& architecture, const ParameterSource& source) {
  const auto& [family, config] = architecture;
  const Scope root(source);
  trunk_ = make_trunk(family, root, config);
  if (config.pooler) {
    pooler_.emplace(root / "pooler.dense", config.width, config.width, *config.pooler);
  }
}

Tensor Model::pool_first(Context& context, const Tensor& hidden, const Batch& batch) const {
  if (!pooler_) return nullptr;
  return (*pooler_)(context, select_tokens(context, hidden, batch.first_tokens()));
}

}  // namespace gyre
