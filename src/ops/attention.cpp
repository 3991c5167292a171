#include "ops/attention.h"

#include <vector>

namespace gyre {
namespace {

using kernels::AttentionBlock;

struct Task {
  size_t sequence, head, first_query, queries;
  size_t weights_at;  // in the traced attentions
};

std::vector<Task> plan(const Batch& batch, size_t heads) {
  std::vector<Task> tasks;
  size_t weights_at = 0;
  for (size_t sequence = 0; sequence < batch.sequences(); ++sequence) {
    const size_t length = batch.length(sequence);
    for (size_t head = 0; head < heads; ++head) {
      for (size_t first = 0; first < length; first += AttentionBlock::kMaxQueries) {
        const size_t queries = std::min(length - first, AttentionBlock::kMaxQueries);
        tasks.push_back({sequence, head, first, queries, weights_at});
        weights_at += queries * length;
      }
    }
  }
  return tasks;
}

}  // namespace

Tensor attention(Context& context, const Tensor& q, const Tensor& k, const Tensor& v,
                 const Batch& batch, size_t heads, bool causal) {
  const size_t width = q->n_rows / heads;
  const std::vector<Task> tasks = plan(batch, heads);
  Tensor y = context.tensor(q->n_rows, q->n_cols);
  const Tensor scratch = context.tensor(AttentionBlock::scratch_size(width), context.team.size());
  float* weights = nullptr;
  if (context.trace.keeps_attentions) {
    const Task& last = tasks.back();
    const size_t count = last.weights_at + last.queries * batch.length(last.sequence);
    weights = context.trace.attentions.emplace_back(context.tensor(count, 1))->memptr();
  }
  context.team.run(tasks.size(), [&](size_t index, int member) {
    const Task& task = tasks[index];
    const size_t keys = batch.length(task.sequence);
    const size_t key_at = batch.starts[task.sequence] * q->n_rows + task.head * width;
    const size_t query_at = key_at + task.first_query * q->n_rows;
    context.kernels.attention(
        {task.queries, keys, width, q->memptr() + query_at, k->memptr() + key_at,
         v->memptr() + key_at, y->memptr() + query_at, q->n_rows, causal ? task.first_query : keys,
         weights ? weights + task.weights_at : nullptr, scratch->colptr(member)});
  });
  return y;
}

}  // namespace gyre
