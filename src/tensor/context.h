// What every op is given beside its operands.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "base/team.h"
#include "kernels/kernels.h"
#include "tensor/tensor.h"

namespace gyre {

// The backward steps of a forward pass, in the order recorded. A step holds the tensors that it
// needs, which is all that keeps them alive.
using Tape = std::vector<std::function<void()>>;

// The inner values that the caller wants to keep, one tensor a layer.
struct Trace {
  bool keeps_hidden_states = false, keeps_attentions = false, keeps_keys = false;
  std::vector<Tensor> hidden_states;  // the first layer's input too
  std::vector<Tensor> query_states;   // the same for XLNet's query stream
  std::vector<Tensor> attentions;     // one column: by sequence, then head, then query, then key
  std::vector<Tensor> keys, values;   // each sequence's past ones, then its own

  void clear() { *this = {keeps_hidden_states, keeps_attentions, keeps_keys, {}, {}, {}, {}, {}}; }
};

// XLNet's projected vectors of distances, from `nearest` up.
struct Distances {
  Tensor vectors;
  int nearest = 0;
};

class Context {
  TensorPool pool_;  // first, so that it outlives the trace

 public:
  explicit Context(Team& threads, Tape* recording = nullptr)
      : team(threads), scratch(threads.size()), tape(recording) {}

  Tensor tensor(std::size_t features, std::size_t tokens) { return pool_.make(features, tokens); }

  // Where to write the result of an op that was given `x` to use up: over `x` itself, unless the
  // tape or another holder still needs it.
  Tensor overwrite(const Tensor& x) {
    return !tape && x.use_count() == 1 ? x : tensor(x->n_rows, x->n_cols);
  }

  void trace_hidden_state(const Tensor& x, const Tensor& query = nullptr) {
    if (trace.keeps_hidden_states && x) trace.hidden_states.push_back(x);
    if (trace.keeps_hidden_states && query) trace.query_states.push_back(query);
  }

  // Runs body(token) for each column of `x`, on all threads.
  template <class Body>
  void for_each_token(const Tensor& x, const Body& body) {
    constexpr std::size_t kValues = 8192;  // less than this is quicker done than handed over
    team.run_ranges(x->n_cols, ceil_div(kValues, x->n_rows), [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) body(i);
    });
  }

  Team& team;
  std::vector<Scratch> scratch;  // one for each member of the team
  const kernels::Kernels& kernels = kernels::chosen();
  Tape* const tape;  // null in inference
  Trace trace;
  std::map<const float*, Distances> distances;  // by their weights, for the next batch to use again
};

}  // namespace gyre
