// Activations, and the memory that they take turns in.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/arma.h"
#include "base/buffer.h"
#include "base/machine.h"

namespace gyre {

struct Activations;

// A tensor lives as long as someone holds it: in inference that is until the next op has read it,
// and in training until the tape has been played back past it.
using Tensor = std::shared_ptr<Activations>;

// Features x tokens.
struct Activations : arma::fmat {
  explicit Activations(arma::fmat&& values) : arma::fmat(std::move(values)) {}
  // A view of memory that someone else owns.
  Activations(float* memory, std::size_t features, std::size_t tokens)
      : arma::fmat(memory, features, tokens, /*copy_aux_mem=*/false, /*strict=*/true) {}

  bool needs_gradient = false;  // whether it depends on a parameter that is being trained
  Tensor gradient;              // the sum so far, or null; tensors may share one
};

// Hands a dead tensor's memory to the next one. Fresh memory from the system would cost a page
// fault every few kilobytes, in every op. The pool must outlive its tensors.
class TensorPool {
 public:
  // The values are not set.
  Tensor make(std::size_t features, std::size_t tokens) {
    std::size_t capacity = 1024;  // a power of two, so that batches of unequal size can share
    while (capacity < features * tokens) capacity *= 2;
    Shelf& shelf = shelves_[capacity];
    if (shelf.spare.empty()) {
      require_memory(static_cast<double>(features * tokens) * sizeof(float), "One layer's output");
      shelf.spare.reserve(shelf.all.size() + 1);  // so that giving back cannot throw
      shelf.spare.push_back(shelf.all.emplace_back(capacity).data());
    }
    float* memory = shelf.spare.back();
    shelf.spare.pop_back();
    return {new Activations(memory, features, tokens), [&shelf, memory](const Activations* matrix) {
              shelf.spare.push_back(memory);
              delete matrix;
            }};
  }

 private:
  struct Shelf {
    std::vector<Buffer> all;
    std::vector<float*> spare;
  };
  std::map<std::size_t, Shelf> shelves_;
};

}  // namespace gyre
