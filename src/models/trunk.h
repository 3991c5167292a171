#pragma once

#include "tensor/batch.h"
#include "tensor/context.h"
#include "tensor/parameter.h"

namespace gyre {

// A family's network without its head: from ids to one vector a token.
class Trunk {
 public:
  Trunk() = default;
  Trunk(const Trunk&) = delete;
  Trunk& operator=(const Trunk&) = delete;
  virtual ~Trunk() = default;

  virtual Tensor operator()(Context& context, const Batch& batch) const = 0;

  // The table of word embeddings, which a language head may share.
  virtual const Parameter& words() const = 0;
};

}  // namespace gyre
