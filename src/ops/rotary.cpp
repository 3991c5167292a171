#include "ops/rotary.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gyre {

RotaryTable::RotaryTable(Context& context, const RopeConfig& config, const Sequences& input) {
  std::vector<RopeAngles> angles;              // more than one only under dynamic scaling
  std::vector<std::pair<size_t, int>> wanted;  // each column's angles and position
  std::map<std::pair<size_t, int>, size_t> known;
  const std::vector<int> positions = input.all(&Token::position);
  for (size_t sequence = 0; sequence < input.count(); ++sequence) {
    const int* begin = positions.data() + input.start(sequence);
    const int* end = begin + input.length(sequence);
    if (begin == end) continue;
    // The sequence's own length, so that its neighbours in the batch have no say.
    const RopeAngles own(config, *std::max_element(begin, end) + 1.0);
    if (angles.empty() || !(angles.back() == own)) angles.push_back(own);
    for (const int* position = begin; position != end; ++position) {
      const auto [entry, is_new] = known.try_emplace({angles.size() - 1, *position}, known.size());
      if (is_new) wanted.push_back(entry->first);
      column_of_.push_back(entry->second);
    }
  }
  turns_ = context.tensor(2 * config.width, wanted.size());
  context.for_each_token(turns_, [&](size_t column) {
    arma::vec cosines(config.width / 2), sines(config.width / 2);
    angles[wanted[column].first].at(wanted[column].second, cosines.memptr(), sines.memptr());
    float* along = turns_->colptr(column);
    float* across = along + config.width;
    for (size_t i = 0; i < config.width; ++i) {
      along[i] = static_cast<float>(cosines[i / 2]);
      across[i] = static_cast<float>(i % 2 == 0 ? -sines[i / 2] : sines[i / 2]);
    }
  });
}

RotaryTable RotaryTable::pick(const std::vector<size_t>& tokens) const {
  RotaryTable picked = *this;
  picked.column_of_.clear();
  for (const size_t token : tokens) picked.column_of_.push_back(column_of_[token]);
  return picked;
}

namespace {

Tensor turn(Context& context, const Tensor& x, const RotaryTable& table, float direction) {
  Tensor y = context.overwrite(x);
  const size_t width = table.head_width();
  context.for_each_token(y, [&](size_t token) {
    context.kernels.rotate(x->colptr(token), x->n_rows / width, width, table.turns(token),
                           direction, y->colptr(token));
  });
  return y;
}

}  // namespace

Tensor rotate(Context& context, Tensor&& x, const RotaryTable& table) {
  Tensor y = turn(context, x, table, 1);
  context.record(y, x->needs_gradient, [=, &context](const Tensor& d_y) {
    context.send_back(x, turn(context, d_y, table, -1));
  });
  return y;
}

}  // namespace gyre
