#include "ops/attention.h"

#include <vector>

namespace gyre {
namespace {

using kernels::AttentionBlock;

// Queries and keys are numbered within the whole batch.
struct Task {
  size_t head, query, queries, key, keys;
  size_t weights_at;  // in the traced attentions
};

std::vector<Task> plan(const Pattern& pattern, size_t heads) {
  std::vector<Task> tasks;
  size_t weights_at = 0;
  for (size_t i = 0; i < pattern.queries.count(); ++i) {
    const size_t key = pattern.keys.starts[i], keys = pattern.keys.starts[i + 1] - key;
    const size_t end = pattern.queries.start(i + 1);
    for (size_t head = 0; head < heads; ++head) {
      for (size_t query = pattern.queries.start(i); query < end; query += tasks.back().queries) {
        const size_t queries = std::min(end - query, AttentionBlock::kMaxQueries);
        tasks.push_back({head, query, queries, key, keys, weights_at});
        weights_at += queries * keys;
      }
    }
  }
  return tasks;
}

kernels::RelativeTerms terms_of(const Relative& relative, const Pattern& pattern, const Task& task,
                                size_t width) {
  const size_t feature = task.head * width;
  const arma::fmat& distances = *relative.distances.vectors;
  return {relative.content_bias.values + feature,
          relative.position_bias.values + feature,
          relative.segment_bias.values + feature,
          distances.colptr(-relative.distances.nearest) + feature,
          relative.segments.values + feature,
          relative.segments.values + distances.n_rows + feature,
          pattern.positions.data() + task.query,
          pattern.keys.positions.data() + task.key,
          pattern.segmented ? pattern.segments.data() + task.query : nullptr,
          pattern.keys.segments.data() + task.key};
}

float* trace_weights(Context& context, const std::vector<Task>& tasks) {
  if (!context.trace.keeps_attentions) return nullptr;
  const Task last = tasks.empty() ? Task() : tasks.back();
  const Tensor weights = context.tensor(last.weights_at + last.queries * last.keys, 1);
  return context.trace.attentions.emplace_back(weights)->memptr();
}

}  // namespace

Tensor attention(Context& context, const Tensor& q, const Tensor& k, const Tensor& v,
                 const Pattern& pattern, size_t heads, const Relative* relative) {
  const size_t stride = q->n_rows, width = stride / heads;
  const std::vector<Task> tasks = plan(pattern, heads);
  Tensor y = context.tensor(stride, q->n_cols);
  float* const weights = trace_weights(context, tasks);
  context.team.run(tasks.size(), [&](size_t index, int member) {
    const Task& task = tasks[index];
    const size_t query_at = task.query * stride + task.head * width;
    const size_t key_at = task.key * stride + task.head * width;
    if (task.keys == 0) {
      y->submat(task.head * width, task.query, arma::size(width, task.queries)).zeros();
      return;
    }
    kernels::RelativeTerms terms{};
    if (relative) terms = terms_of(*relative, pattern, task, width);
    context.kernels.attention(
        {task.queries, task.keys, width, q->memptr() + query_at, k->memptr() + key_at,
         v->memptr() + key_at, y->memptr() + query_at, stride, pattern.sight(task.query, task.key),
         relative ? &terms : nullptr, weights ? weights + task.weights_at : nullptr},
        context.scratch[member]);
  });
  return y;
}

}  // namespace gyre
