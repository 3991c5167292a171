// Arithmetic that gives the same bits on every platform. A last bit can decide which piece stays.
#pragma once

#include <cmath>

namespace gyre::text {

// A product that the compiler cannot fuse with a later sum.
inline double times(double a, double b) {
  const volatile double product = a * b;
  return product;
}

// The logarithm of a positive number, to about 1e-12; std::log differs between libraries.
inline double portable_log(double x) {
  constexpr double kLogOfTwo = 0.6931471805599453;
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  // log(fraction) = 2 (z + z^3 / 3 + z^5 / 5 + ...)
  const double z = (fraction - 1) / (fraction + 1);
  double series = 0;
  for (int odd = 23; odd > 0; odd -= 2) series = times(series, z * z) + 1.0 / odd;
  return times(2 * z, series) + times(exponent, kLogOfTwo);
}

}  // namespace gyre::text
