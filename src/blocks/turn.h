// Cosine and sine together. The C library's are as exact, but would take most of RoPE's time.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace gyre {

struct Turn {
  double cos;
  double sin;
};

// One turn after another: their angles add.
inline Turn operator*(Turn a, Turn b) {
  return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
}

// A circle of evenly spaced marks. An angle is a whole number of marks, whose turn is in a table,
// and a rest so small that a few Taylor terms give its turn to the last bit.
class Dial {
 public:
  Dial() noexcept {
    for (std::size_t i = 0; i < kMarks; ++i) {
      const auto marks = static_cast<double>(i);
      marks_[i] = slow_turn(marks * kStepHead) * slow_turn(marks * kStepTail);
    }
  }

  Turn turn(double angle) const {
    if (!(std::abs(angle) < kExactUpTo)) return slow_turn(angle);
    const auto whole = static_cast<std::int64_t>(angle * (1 / kStep));
    const auto marks = static_cast<double>(whole);
    const double rest = angle - marks * kStepHead - marks * kStepTail;
    return marks_[static_cast<std::size_t>(whole) % kMarks] * small_turn(rest);
  }

 private:
  static constexpr std::size_t kMarks = 512;
  static constexpr double kStep = 6.283185307179586 / kMarks;
  // The step in two parts. The head has 24 bits, so up to 2^29 of them multiply out exactly.
  // The tail includes what a double misses of 2 pi.
  static constexpr double kStepHead = static_cast<float>(kStep);
  static constexpr double kStepTail = kStep - kStepHead + 2.4492935982947064e-16 / kMarks;
  static constexpr double kExactUpTo = kStep * (1 << 29);

  static Turn slow_turn(double angle) { return {std::cos(angle), std::sin(angle)}; }

  static Turn small_turn(double angle) {
    const double square = angle * angle;
    return {1 - square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720))),
            angle - angle * square * (1.0 / 6 - square * (1.0 / 120))};
  }

  std::array<Turn, kMarks> marks_{};
};

inline const Dial kDial;

}  // namespace gyre
