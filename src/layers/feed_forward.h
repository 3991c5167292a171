#pragma once

#include "layers/basic.h"
#include "layers/config.h"

namespace gyre {

// norm(x + narrow(activation(widen(x))))
class FeedForward {
 public:
  FeedForward(const Scope& widen, const Scope& narrow, const Scope& norm, const Config& config)
      : widen_(widen, config.width, config.inner_width, config.activation, config.inner_dropout),
        narrow_(narrow, config.inner_width, config.width, Activation::identity, config.dropout),
        norm_(norm, config.width, config.norm_epsilon) {}

  Tensor operator()(Context& context, const Tensor& x) const {
    return norm_(context, narrow_(context, widen_(context, x), x));
  }

 private:
  Linear widen_, narrow_;
  LayerNorm norm_;
};

}  // namespace gyre
