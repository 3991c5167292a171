// Ops together with their parameters.
#pragma once

#include <utility>

#include "ops/linear.h"
#include "ops/norm.h"

namespace gyre {

struct Linear {
  Linear(const Scope& scope, size_t inputs, size_t outputs, Activation then = Activation::identity,
         float dropout_rate = 0)
      : weight((scope / "weight").matrix(outputs, inputs)),
        bias((scope / "bias").vector(outputs, Init::zeros)),
        activation(then),
        dropout(dropout_rate) {}

  Linear(const Parameter& own_weight, const Parameter& own_bias)
      : weight(own_weight), bias(own_bias), activation(Activation::identity) {}

  Tensor operator()(Context& context, const Tensor& x, const Tensor& residual = nullptr) const {
    return linear(context, x, weight, bias, activation, residual, dropout);
  }

  Parameter weight, bias;
  Activation activation;
  float dropout = 0;
};

struct LayerNorm {
  LayerNorm(const Scope& scope, size_t width, float norm_epsilon)
      : gain((scope / "weight").vector(width, Init::ones)),
        bias((scope / "bias").vector(width, Init::zeros)),
        epsilon(norm_epsilon) {}

  Tensor operator()(Context& context, Tensor&& x) const {
    return layer_norm(context, std::move(x), gain, bias, epsilon);
  }

  Parameter gain, bias;
  float epsilon;
};

}  // namespace gyre
