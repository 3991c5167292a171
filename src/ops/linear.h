#pragma once

#include "tensor/context.h"
#include "tensor/parameter.h"

namespace gyre {

using kernels::Activation;

// dropout(activation(weight x + bias)) + residual. The bias may be empty, and the residual null.
Tensor linear(Context& context, const Tensor& x, const Parameter& weight, const Parameter& bias,
              Activation activation = Activation::identity, const Tensor& residual = nullptr,
              float dropout = 0);

}  // namespace gyre
