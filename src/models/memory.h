// XLNet's memory: the latest inputs of each layer, for the next segment to attend to.
#pragma once

#include <algorithm>
#include <vector>

#include "layers/config.h"
#include "ops/gather.h"

namespace gyre {

// How much of the old memory and of a segment's `length` the new memory holds.
inline size_t memory_size(const Config& config, size_t old_size, size_t length) {
  const size_t reused = config.reuse_length > 0 ? std::min(length, config.reuse_length) : length;
  const size_t all = old_size + reused;
  return config.memory_length > 0 ? std::min(all, config.memory_length) : all;
}

// The memory after `batch`, whose hidden states the trace has just kept.
inline Past remember(Context& context, const Config& config, const Batch& batch) {
  Config unbounded = config;
  unbounded.memory_length = 0;
  const Keys keys(batch);
  Past memory;
  std::vector<size_t> columns;
  for (size_t i = 0; i < batch.input.count(); ++i) {
    const size_t old_size = batch.past.span(i).length, length = batch.input.length(i);
    const size_t size = memory_size(config, old_size, length);
    const size_t* end =
        keys.columns.data() + keys.starts[i] + memory_size(unbounded, old_size, length);
    memory.spans.push_back({columns.size(), size, 0});
    columns.insert(columns.end(), end - size, end);
  }
  for (size_t layer = 0; layer < config.layers; ++layer) {
    const Tensor old = batch.past.inputs.empty() ? nullptr : batch.past.inputs[layer];
    memory.inputs.push_back(gather(context, context.trace.hidden_states[layer], columns, old));
  }
  return memory;
}

}  // namespace gyre
