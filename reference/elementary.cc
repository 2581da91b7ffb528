#include "reference/elementary.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "reference/exponential.h"

namespace lanefuzz::reference {
namespace {

// Adds term = next(term, k) for k = 1, 2, ..., until that changes nothing.
double SumSeries(double term, auto next) {
  double sum = term;
  for (int k = 1; std::abs(term) > std::abs(sum) * 0x1p-54; ++k) sum += term = next(term, k);
  return sum;
}

// log((1 + s) / (1 - s)), for s well below 1.
double TwiceAtanh(double s) {
  return SumSeries(2 * s, [=](double t, int k) { return t * (s * s * (2 * k - 1) / (2 * k + 1)); });
}

// sin(x + quarters * pi / 2)
double TurnedSine(double x, int64_t quarters) {
  // 2 / pi in base 2^24, so that a digit times a float is exact.
  constexpr double kDigits[] = {0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd,
                                0xc0db62, 0x95993c, 0x439041, 0xfe5163};
  if (!std::isfinite(x)) return NAN;
  double fraction = 0;  // of a quarter turn
  for (int parts = 0; parts < 3 && x != 0; ++parts) {
    double part = static_cast<float>(x);
    x -= part;
    for (const double digit : kDigits) {
      const double term = (part *= 0x1p-24) * digit;
      if (std::abs(term) >= 0x1p50) continue;  // its 48 bits are all whole turns
      fraction += term - 4 * RoundToInteger(term / 4);
      quarters += static_cast<int64_t>(RoundToInteger(fraction));
      fraction -= RoundToInteger(fraction);
    }
  }
  const double r = fraction * (std::numbers::pi / 2);
  const int odd = (quarters & 1) == 0 ? 1 : 0;  // the powers of r: odd for a sine
  const double value = SumSeries(odd != 0 ? r : 1, [=](double t, int k) {
    return t * (-r * r / ((2 * k + odd) * (2 * k + odd - 1)));
  });
  return (quarters & 2) == 0 ? value : -value;
}

}  // namespace

double Exp(double x) { return x == HUGE_VAL ? x : Exponential(std::min(x, 700.0)); }

double Expm1(double x) {
  if (!(std::abs(x) < 0.5)) return Exp(x) - 1;
  return SumSeries(x, [=](double t, int k) { return t * (x / (k + 1)); });
}

double Log(double x) {
  if (x == 0) return -HUGE_VAL;
  if (!(x > 0 && x < HUGE_VAL)) return x > 0 ? x : NAN;
  int exponent = 0;
  std::frexp(x * std::numbers::sqrt2, &exponent);
  const double near_one = std::ldexp(x, 1 - exponent);
  return (exponent - 1) * std::numbers::ln2 + TwiceAtanh((near_one - 1) / (near_one + 1));
}

double Log1p(double x) { return TwiceAtanh(x / (2 + x)); }

double Tanh(double x) {
  const double e = Expm1(-2 * std::abs(x));
  return std::copysign(e / (2 + e), x);
}

double Erfc(double x) {
  if (x < 0) return 2 - Erfc(-x);
  const double bell = Exp(-x * x) * std::numbers::inv_sqrtpi;
  if (x < 1.5)
    return 1 - 2 * bell * SumSeries(x, [=](double t, int k) { return t * (x * x / (k + 0.5)); });
  if (!(bell > 0)) return bell;
  double fraction = x;  // Laplace's continued fraction, from its far end
  for (int k = 10 + static_cast<int>(200 / (x * x)); k > 0; --k) fraction = x + 0.5 * k / fraction;
  return bell / fraction;
}

double Sine(double x) { return TurnedSine(x, 0); }
double Cosine(double x) { return TurnedSine(x, 1); }

}  // namespace lanefuzz::reference
