// The machine's ceilings: multiply-adds from registers, and reading from memory.
// Usage: ceiling THREADS. Prints the best GFLOP/s in float32, and the best GB/s.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr int kBytes = 64, kChains = 24;
#elif defined(__AVX__)
constexpr int kBytes = 32, kChains = 12;
#elif defined(__aarch64__)
constexpr int kBytes = 16, kChains = 24;
#else
constexpr int kBytes = 16, kChains = 14;
#endif
using Floats = float __attribute__((vector_size(kBytes)));

volatile float opaque = 0.5F;  // keeps the compiler from doing the work itself

// Enough independent chains to hide the latency of every multiply-add unit.
void multiply_add(long steps) {
  const Floats scale = Floats{} + opaque, shift = Floats{} + opaque;
  Floats chains[kChains];
  for (Floats& chain : chains) chain = Floats{} + opaque;
  for (long step = 0; step < steps; ++step) {
#pragma GCC unroll 24
    for (Floats& chain : chains) chain = chain * scale + shift;
  }
  for (const Floats& chain : chains) opaque = std::min(0.5F, chain[0]);
}

// Four streams at once keep more reads in flight than one.
void read_all(const std::vector<Floats>& memory) {
  const std::size_t quarter = memory.size() / 4;
  Floats sums[4] = {};
  for (std::size_t i = 0; i < quarter; ++i) {
    for (std::size_t j = 0; j < 4; ++j) sums[j] += memory[j * quarter + i];
  }
  for (const Floats& sum : sums) {
    for (int lane = 0; lane < kBytes / 4; ++lane) opaque = std::min(0.5F, sum[lane]);
  }
}

template <class Work>
double best_seconds(int threads, const Work& work) {
  double best = 1e9;
  for (int round = 0; round < 15; ++round) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> team;
    for (int member = 0; member < threads; ++member) team.emplace_back(work, member);
    for (std::thread& thread : team) thread.join();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count());
  }
  return best;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const int threads = std::stoi(arguments[1]);
  constexpr long kSteps = 30'000'000;
  const double flops = 2.0 * kSteps * kChains * kBytes / sizeof(float) * threads;
  std::printf("%f ", flops / best_seconds(threads, [](int) { multiply_add(kSteps); }) / 1e9);

  constexpr std::size_t kMemory = std::size_t{1} << 30U;
  const std::vector<std::vector<Floats>> shares(
      threads, std::vector<Floats>(kMemory / kBytes / threads, Floats{} + 1));
  const double seconds = best_seconds(threads, [&](int member) { read_all(shares[member]); });
  std::printf("%f\n", kMemory / seconds / 1e9);
}
