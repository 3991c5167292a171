// The backward steps of a forward pass.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "base/random.h"
#include "kernels/attention_block.h"

namespace gyre {

class Tape {
 public:
  explicit Tape(RandomStream random) : random_(random) {}

  // A step holds the tensors that it needs, which is all that keeps them alive.
  void record(std::function<void()> step) { steps_.push_back(std::move(step)); }

  size_t size() const { return steps_.size(); }

  // Runs the latest steps, newest first, until `kept` are left.
  void play_back(size_t kept = 0) {
    for (; steps_.size() > kept; steps_.pop_back()) steps_.back()();
  }

  kernels::Dropout next_dropout(float rate) {
    return {static_cast<std::uint32_t>(rate * 0x1p32), static_cast<std::uint32_t>(random_.next()),
            1 / (1 - rate)};
  }

 private:
  std::vector<std::function<void()>> steps_;
  RandomStream random_;
};

}  // namespace gyre
