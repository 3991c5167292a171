#pragma once

#include "tensor/batch.h"
#include "tensor/context.h"

namespace gyre {

// softmax(q k' / sqrt(head width)) v, for each head of each sequence. With `causal`, a token sees
// only itself and those before it. Memory is linear in length unless the trace keeps attentions.
Tensor attention(Context& context, const Tensor& q, const Tensor& k, const Tensor& v,
                 const Batch& batch, size_t heads, bool causal);

}  // namespace gyre
