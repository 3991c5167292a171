#include "ops/pattern.h"

#include <algorithm>
#include <utility>

namespace gyre {
namespace {

int sign_of(const Batch& batch, size_t sequence) {
  return !batch.reversed.empty() && batch.reversed[sequence] ? -1 : 1;
}

bool any_above(const std::vector<int>& values, int limit) {
  return std::any_of(values.begin(), values.end(), [&](int value) { return value > limit; });
}

}  // namespace

Keys::Keys(const Batch& batch) {
  const auto add = [&](size_t column, int position, int segment, int rank) {
    columns.push_back(column);
    positions.push_back(position);
    segments.push_back(segment);
    ranks.push_back(rank);
  };
  const std::vector<Token>& tokens = batch.input.tokens();
  for (size_t sequence = 0; sequence < batch.input.count(); ++sequence) {
    const int sign = sign_of(batch, sequence);
    const Past::Span span = batch.past.span(sequence);
    for (size_t i = 0; i < span.length; ++i) {
      const int position = span.next_position - static_cast<int>(span.length - i);
      add(tokens.size() + span.first + i, sign * position, 0, -1);  // before every rank
    }
    for (size_t i = batch.input.start(sequence); i < batch.input.start(sequence + 1); ++i) {
      add(i, sign * tokens[i].position, tokens[i].segment, tokens[i].rank);
    }
    starts.push_back(columns.size());
  }
}

Pattern::Pattern(const Batch& batch, Sequences own_queries, Direction direction,
                 AttentionStream stream)
    : keys(batch), queries(std::move(own_queries)), masks(queries.all(&Token::mask)) {
  const int own_rank = sees(stream, 0, 0) ? 1 : 0;  // whether a query's reach takes in its own rank
  for (size_t sequence = 0; sequence < queries.count(); ++sequence) {
    const auto past = static_cast<int>(batch.past.span(sequence).length);
    const int all = past + static_cast<int>(batch.input.length(sequence)) - 1;
    for (const Token* query = queries.begin(sequence); query != queries.end(sequence); ++query) {
      positions.push_back(sign_of(batch, sequence) * query->position);
      segments.push_back(query->segment);
      first.push_back(direction == Direction::same_length ? query->place : 0);
      last.push_back(direction == Direction::both ? all : past + query->place);
      reach.push_back(query->rank + own_rank);
    }
  }
  ranked =
      !reach.empty() && any_above(keys.ranks, *std::min_element(reach.begin(), reach.end()) - 1);
  segmented = any_above(keys.segments, 0) || any_above(segments, 0);
}

}  // namespace gyre
