// A trunk of any family, and what sits on top of it.
#pragma once

#include <memory>
#include <optional>

#include "layers/basic.h"
#include "layers/config.h"
#include "models/trunk.h"

namespace gyre {

enum class Family { roformer, bert };

struct Architecture {
  Family family;
  Config config;
};

class Model {
 public:
  Model(const Architecture& architecture, const ParameterSource& source);

  // One vector a token.
  Tensor encode(Context& context, const Batch& batch) const { return (*trunk_)(context, batch); }

  // One vector a sequence, made from its first token's. Null if the model has no pooler.
  Tensor pool_first(Context& context, const Tensor& hidden, const Batch& batch) const;

 private:
  std::unique_ptr<Trunk> trunk_;
  std::optional<Linear> pooler_;
};

}  // namespace gyre
