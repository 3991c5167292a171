#include "blocks/linear_attention.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "base/machine.h"
#include "blocks/finite.h"
#include "blocks/pieces.h"
#include "blocks/product.h"

namespace gyre {
namespace {

// A causal chunk also compares its rows pair by pair, so it is shorter.
constexpr std::size_t kChunkRows = 240;
constexpr std::size_t kCausalChunkRows = 64;
// Chunks of keys held at once for each thread: enough that none waits long for the others.
constexpr std::size_t kChunksPerThread = 4;

// All that a query needs of a set of keys. Its size does not grow with their number.
struct Summary {
  arma::mat values;   // sum of R phi(k) v': features x width
  arma::rowvec keys;  // sum of phi(k)
};

struct KeyChunk {
  arma::span rows;
  arma::mat plain;   // phi(k): rows x features
  arma::mat turned;  // R phi(k): features x rows
  arma::mat values;  // rows x width
  Summary own;
  Summary earlier;  // of all the chunks before it; only when causal
};

struct Answers {
  arma::mat& out;
  arma::vec denominators;

  void write(const arma::span& rows, arma::mat numerators, const arma::vec& sums) {
    numerators.each_col() /= sums;
    out.rows(rows) = numerators;
    denominators(rows) = sums;
  }
};

arma::mat turned(const LinearAttention& job, arma::mat features, const arma::span& rows) {
  if (job.rope) rotate_tile(*job.rope, features, job.positions + rows.a);
  return features;
}

void read_keys(const LinearAttention& job, const arma::span& rows, KeyChunk& chunk) {
  chunk.rows = rows;
  chunk.plain = map_tile(job.phi, job.k.rows(rows));
  chunk.turned = turned(job, chunk.plain, rows).t();
  chunk.values = job.v.rows(rows);
  chunk.own = {product(chunk.turned, chunk.values), arma::sum(chunk.plain, 0)};
}

// Queries that see every key.
void answer(const LinearAttention& job, const arma::span& rows, const Summary& all,
            Answers& answers) {
  const arma::mat plain = map_tile(job.phi, job.q.rows(rows));
  answers.write(rows, product(turned(job, plain, rows), all.values), product(plain, all.keys.t()));
}

// Queries that see the earlier chunks' keys, and those of their own chunk up to themselves.
void answer_causally(const LinearAttention& job, const KeyChunk& keys, Answers& answers) {
  const arma::mat plain = map_tile(job.phi, job.q.rows(keys.rows));
  const arma::mat queries = turned(job, plain, keys.rows);
  const arma::mat scores = arma::trimatl(product(queries, keys.turned));
  arma::mat key_sums = arma::cumsum(keys.plain, 0);
  key_sums.each_row() += keys.earlier.keys;
  answers.write(keys.rows, product(queries, keys.earlier.values) + product(scores, keys.values),
                arma::sum(plain % key_sums, 1));
}

// Reads the keys in waves of chunks of `size` rows, and answers causal queries on the way.
// Summaries are added in the chunks' order, so the size of a wave cannot change the result.
Summary sweep_keys(const LinearAttention& job, std::size_t size, std::vector<KeyChunk>& wave,
                   Answers& answers, Team& team) {
  Summary total{arma::zeros(job.k.n_cols, job.v.n_cols), arma::zeros<arma::rowvec>(job.k.n_cols)};
  const std::size_t chunks = ceil_div(job.k.n_rows, size);
  for (std::size_t done = 0; done < chunks; done += wave.size()) {
    wave.resize(std::min(wave.size(), chunks - done));
    team.run(wave.size(), [&](std::size_t i, int /*member*/) {
      read_keys(job, piece(done + i, size, job.k.n_rows), wave[i]);
    });
    for (KeyChunk& chunk : wave) {
      if (job.causal) chunk.earlier = total;
      total.values += chunk.own.values;
      total.keys += chunk.own.keys;
    }
    if (!job.causal) continue;
    team.run(wave.size(),
             [&](std::size_t i, int /*member*/) { answer_causally(job, wave[i], answers); });
  }
  return total;
}

// The result, and for each chunk in a wave its summaries and a few copies of its rows.
double bytes_needed(const LinearAttention& job, std::size_t size, std::size_t wave) {
  const auto features = static_cast<double>(job.k.n_cols);
  const auto width = static_cast<double>(job.v.n_cols);
  const auto rows = static_cast<double>(std::min<std::size_t>(size, job.k.n_rows));
  const double chunk = 2 * features * width + 4 * rows * (features + width);
  return sizeof(double) * (static_cast<double>(job.q.n_rows) * (width + 1) + features * width +
                           static_cast<double>(wave) * chunk);
}

// Runs after the threads have finished, so that it names the same row at any thread count.
void check_answers(const Answers& answers, Team& team) {
  const auto overflow = [](std::size_t row) {
    fail<InputError>("The attention for row ", row + 1, " of `q` overflows. Use smaller values.");
  };
  for (arma::uword row = 0; row < answers.out.n_rows; ++row) {
    const double sum = answers.denominators[row];
    if (!std::isfinite(sum)) overflow(row);
    if (std::isnormal(sum)) continue;
    fail<InputError>("The weights for row ", row + 1, " of `q` sum to zero, so its attention is ",
                     "undefined. Use a positive `phi`, such as \"elu\", and values that do not ",
                     "make it underflow.");
  }
  const std::size_t bad = first_non_finite(answers.out.memptr(), answers.out.n_elem, team);
  if (bad < answers.out.n_elem) overflow(bad % answers.out.n_rows);
}

}  // namespace

void attend(const LinearAttention& job, arma::mat& out, Team& team) {
  const std::size_t size = job.causal ? kCausalChunkRows : kChunkRows;
  std::vector<KeyChunk> wave(
      std::min(kChunksPerThread * team.size(), ceil_div(job.k.n_rows, size)));
  require_memory(bytes_needed(job, size, wave.size()), "Attention at these widths");
  Answers answers{out, arma::vec(out.n_rows)};
  const Summary all = sweep_keys(job, size, wave, answers, team);
  if (!job.causal) {
    for_each_piece(team, out.n_rows, size,
                   [&](const arma::span& rows) { answer(job, rows, all, answers); });
  }
  check_answers(answers, team);
}

}  // namespace gyre
