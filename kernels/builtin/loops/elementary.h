// Elementary functions in f32, by range reduction and a polynomial. All let NaN through.
//
// `Reals` is an ISA's Floats, whose vectors take C's operators, with two more members: Words, the
// same lanes as unsigned integers, and Sqrt(v).
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_ELEMENTARY_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_ELEMENTARY_H_

#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

template <typename Reals>
class Elementary {
 public:
  using V = typename Reals::Vector;

  static constexpr float kInfinity = __builtin_inff();

  static V Splat(float lane) { return Reals::Splat(lane); }
  static V Abs(V x) { return Value(Bits(x) & ~kSignBit); }
  static V WithSignOf(V x, V size) { return Value(Bits(size) | (Bits(x) & kSignBit)); }
  static V Clamp(V x, float min, float max) {
    return Reals::Min(Splat(max), Reals::Max(Splat(min), x));
  }

  // The power is applied in two halves, since it may be too small or too large for one float.
  static V Exp(V x) {
    const auto [n, expm1] = ReduceByLn2(Clamp(x, -104, 89));
    const V half = Nearest(n * 0.5F);
    return (expm1 + 1) * PowerOfTwo(half) * PowerOfTwo(n - half);
  }

  static V Expm1(V x) {
    const auto [n, expm1] = ReduceByLn2(Clamp(x, -18, 89));
    const V half_power = PowerOfTwo(n - 1);
    return n == 0 ? expm1 : 2 * Reals::MulAdd(half_power, expm1, half_power - 0.5F);
  }

  // x = 2^e * m, with m from sqrt(1/2) to sqrt(2).
  static V Log(V x) {
    constexpr uint32_t kLeastM = 0x3f3504f3, kOne = 0x3f800000, kFraction = 0x7fffff;
    const auto is_denormal = x < 0x1p-126F;
    const auto bits = Bits(is_denormal ? x * 0x1p23F : x) + (kOne - kLeastM);
    const V m = Value((bits & kFraction) + kLeastM);
    const V e = Value(Bits(Splat(kCarrier)) + (bits >> 23)) -
                (is_denormal ? Splat(kCarrier + 127 + 23) : Splat(kCarrier + 127));
    const V log = e * kLn2High + (e * kLn2Low + TwiceAtanh((m - 1) / (m + 1)));
    const V special = x == 0 ? Splat(-kInfinity) : x < 0 ? Splat(__builtin_nanf("")) : x;
    return (x > 0) && (x < kInfinity) ? log : special;
  }

  // For x from 0 to 1.
  static V Log1p(V x) { return TwiceAtanh(x / (x + 2)); }

  // One step of Newton's method, from an estimate.
  static V Cbrt(V x) {
    const V size = Abs(x), estimate = Exp(Log(size) / 3);
    const V root = estimate - (estimate - size / (estimate * estimate)) / 3;
    return (size > 0) && (size < kInfinity) ? WithSignOf(x, root) : x;
  }

  // sin(x + phase * pi). The first two parts of pi give exact products for |x| up to 8192.
  static V Sine(V x, float phase) {
    const V carried = x * 0.31830987F + phase + kCarrier, n = carried - kCarrier - phase;
    const V reduced = x - n * 3.140625F - n * 9.675026e-4F - n * 1.509958e-7F;
    const V r = Clamp(reduced, -1.6F, 1.6F), square = r * r;
    const V tail = Polynomial(square, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F,
                              -1 / 39916800.0F, 1 / 6227020800.0F);
    return Value(Bits(Reals::MulAdd(r * square, tail, r)) ^ Bits(carried) << 31);
  }

  static V Tanh(V x) {
    const V e = Expm1(2 * Clamp(Abs(x), 0, 10));
    return WithSignOf(x, e / (e + 2));
  }

  static V Sigmoid(V x) {
    const V e = Exp(-Abs(x));
    return (x < 0 ? e : Splat(1)) / (e + 1);
  }

  static V Softplus(V x) { return Reals::Max(Splat(0), x) + Log1p(Exp(-Abs(x))); }

  // The normal distribution's share below x, by formula 26.2.17 of Abramowitz and Stegun.
  static V NormalShare(V x) {
    const V t = 1 / (Abs(x) * 0.2316419F + 1);
    const V tail = Exp(x * x * -0.5F) * 0.39894228F * t *
                   Polynomial(t, 0.31938153F, -0.35656378F, 1.7814779F, -1.8212560F, 1.3302744F);
    return x < 0 ? tail : 1 - tail;
  }

 private:
  using Words = typename Reals::Words;
  struct Reduced {
    V n, expm1;
  };

  static constexpr uint32_t kSignBit = 1U << 31;
  // Adding it rounds to an integer, which is then in the low bits.
  static constexpr float kCarrier = 0x1.8p23F;
  // The first has few enough bits for its product with an exponent to be exact.
  static constexpr float kLn2High = 0.693359375F, kLn2Low = -2.1219444e-4F;

  static Words Bits(V x) { return __builtin_bit_cast(Words, x); }
  static V Value(Words bits) { return __builtin_bit_cast(V, bits); }
  static V Nearest(V x) { return x + kCarrier - kCarrier; }
  static V PowerOfTwo(V n) { return Value(Bits(n + (kCarrier + 127)) << 23); }

  // From the constant term up.
  LF_INLINE static V Polynomial(V x, float first, auto... rest) {
    if constexpr (sizeof...(rest) == 0) {
      return Splat(first);
    } else {
      return Reals::MulAdd(Polynomial(x, rest...), x, Splat(first));
    }
  }

  // x = n * ln(2) + r. Gives n and exp(r) - 1.
  static Reduced ReduceByLn2(V x) {
    const V n = Nearest(x * 1.442695F), r = x - n * kLn2High - n * kLn2Low;
    const V tail =
        Polynomial(r, 1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F);
    return {n, Reals::MulAdd(r * r, tail, r)};
  }

  // For |s| up to 1/3.
  static V TwiceAtanh(V s) {
    const V square = s * s;
    const V tail =
        Polynomial(square, 1 / 3.0F, 1 / 5.0F, 1 / 7.0F, 1 / 9.0F, 1 / 11.0F, 1 / 13.0F, 1 / 15.0F);
    return 2 * Reals::MulAdd(s * square, tail, s);
  }
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_ELEMENTARY_H_
