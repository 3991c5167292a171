// Cosine and sine together. The C library's would take most of RoPE's time.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gyre {

// Two doubles side by side. Every 64-bit processor works on both at the cost of one.
using Twin = double __attribute__((vector_size(16)));

template <class Number>
struct Turn {
  Number cos;
  Number sin;

  // This turn and then another: their angles add.
  Turn then(const Turn& next) const {
    return {cos * next.cos - sin * next.sin, sin * next.cos + cos * next.sin};
  }
};

// A circle of evenly spaced marks. An angle is a whole number of marks, whose turn is in a table,
// and a rest so small that a few Taylor terms give its turn to the last bit.
class Dial {
 public:
  Dial() noexcept {
    for (std::size_t i = 0; i < kMarks; ++i) {
      const auto marks = static_cast<double>(i);
      marks_[i] = slow_turn(marks * kStepHead).then(slow_turn(marks * kStepTail));
    }
  }

  [[gnu::always_inline]] Turn<Twin> turn(Twin angles) const {
    const Twin rounded = angles * (1 / kStep) + kRounder;
    const Twin marks = rounded - kRounder;
    const Twin rest = angles - marks * kStepHead - marks * kStepTail;
    Turn<Twin> turns = join(mark(rounded[0]), mark(rounded[1])).then(small_turn(rest));
    if (!in_reach(angles[0])) turns = join(slow_turn(angles[0]), {turns.cos[1], turns.sin[1]});
    if (!in_reach(angles[1])) turns = join({turns.cos[0], turns.sin[0]}, slow_turn(angles[1]));
    return turns;
  }

 private:
  static constexpr std::size_t kMarks = 1024;
  static constexpr double kStep = 6.283185307179586 / kMarks;
  // The step in two parts. The head has 24 bits, so up to 2^29 of them multiply out exactly.
  // The tail includes what a double misses of 2 pi.
  static constexpr double kStepHead = static_cast<float>(kStep);
  static constexpr double kStepTail = kStep - kStepHead + 2.4492935982947064e-16 / kMarks;
  // Doubles this large have no fraction: adding it leaves the nearest whole number in the low bits.
  static constexpr double kRounder = 0x1.8p52;

  static bool in_reach(double angle) { return std::abs(angle) < kStep * (1 << 29); }

  static Turn<double> slow_turn(double angle) { return {std::cos(angle), std::sin(angle)}; }

  static Turn<Twin> small_turn(Twin angle) {
    const Twin square = angle * angle;
    return {1 - square * (1.0 / 2 - square * (1.0 / 24)),
            angle - angle * square * (1.0 / 6 - square * (1.0 / 120))};
  }

  static Turn<Twin> join(const Turn<double>& a, const Turn<double>& b) {
    return {Twin{a.cos, b.cos}, Twin{a.sin, b.sin}};
  }

  const Turn<double>& mark(double rounded) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &rounded, sizeof bits);
    return marks_[bits % kMarks];
  }

  std::array<Turn<double>, kMarks> marks_{};
};

inline const Dial kDial;

}  // namespace gyre
