// A trunk of any family, and what sits on top of it.
#pragma once

#include <memory>
#include <optional>

#include "models/heads.h"
#include "models/trunk.h"

namespace gyre {

struct Architecture {
  Family family;
  Task task;
  Config config;
};

class Model {
 public:
  Model(const Architecture& architecture, const ParameterSource& source);

  Family family() const { return architecture_.family; }
  Task task() const { return architecture_.task; }
  const Config& config() const { return architecture_.config; }
  bool judges_sequences() const { return task() == Task::sequence || task() == Task::choice; }

  // One vector for each token of batch.output().
  Tensor encode(Context& context, const Batch& batch) const { return (*trunk_)(context, batch); }

  // The token of each sequence that the head reads, if it judges sequences.
  Sequences summary_tokens(const Sequences& input) const;

  // One vector a sequence, made from its first token's. Null if the model has no pooler.
  Tensor pool_first(Context& context, const Tensor& hidden, const Sequences& input) const;

  const Head& head() const;

 private:
  Architecture architecture_;
  std::unique_ptr<Trunk> trunk_;
  std::optional<Linear> pooler_;
  std::optional<Head> head_;
};

}  // namespace gyre
