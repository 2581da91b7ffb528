// A format is all that a sum of products needs to know of a type: its elements, the lanes that sum
// them, and how Finish turns a vector of sums into outputs that are ready to store. Narrow does
// the same for results in f32 that are already in output steps.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_FORMATS_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_FORMATS_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

// f32, f16 and bf16, summed in the ISA's Floats, which are f32 except in neonfp16. The clamp lets
// NaN through.
template <typename Isa, typename T>
class Float {
 public:
  using Element = T;
  using Floats = typename Isa::Floats;
  using Lanes = Floats;
  using Vector = typename Lanes::Vector;
  static constexpr bool kScaled = false;

  LF_INLINE explicit Float(const lf_numerics& numerics)
      : min_(Lanes::Splat(numerics.output_min)), max_(Lanes::Splat(numerics.output_max)) {}

  LF_INLINE Vector Finish(Vector sum, const void* /*multipliers*/) const { return Narrow(sum); }

  LF_INLINE Vector Narrow(Vector result) const {
    return Lanes::Min(max_, Lanes::Max(min_, result));
  }

 private:
  Vector min_, max_;
};

// 8-bit types, requantized in f32 by a multiplier per channel. Clamping comes before the conversion
// to integers, which large multipliers would overflow.
template <typename Isa, typename T>
class Scaled {
 public:
  using Element = T;
  using Floats = typename Isa::Floats;
  using Reals = typename Floats::Vector;
  using Lanes = typename Isa::Ints;
  using Vector = typename Lanes::Vector;
  static constexpr bool kScaled = true;

  LF_INLINE explicit Scaled(const lf_numerics& numerics)
      : min_(Floats::Splat(numerics.output_min - numerics.output_zero_point)),
        max_(Floats::Splat(numerics.output_max - numerics.output_zero_point)),
        zero_point_(Lanes::Splat(numerics.output_zero_point)) {}

  LF_INLINE Vector Finish(Vector sum, const void* multipliers) const {
    return Narrow(Lanes::Scale(sum, Read<Reals>(multipliers)));
  }

  LF_INLINE Vector Narrow(Reals steps) const {
    return Lanes::Add(Lanes::Round(Floats::Min(max_, Floats::Max(min_, steps))), zero_point_);
  }

 private:
  Reals min_, max_;
  Vector zero_point_;
};

// qu8, requantized in fixed point as gemmlowp does it.
template <typename Isa>
class Gemmlowp {
 public:
  using Element = uint8_t;
  using Lanes = typename Isa::Ints;
  using Vector = typename Lanes::Vector;
  static constexpr bool kScaled = false;

  // No shift need pass 31 bits: by then, every sum but zero saturates, or every sum rounds to zero.
  LF_INLINE explicit Gemmlowp(const lf_numerics& numerics)
      : left_(numerics.exponent > 0 ? Min(numerics.exponent, 30) : 0),
        right_(numerics.exponent < 0 ? Min(-numerics.exponent, 31) : 0),
        multiplier_(Lanes::Splat(numerics.exponent < -31 ? 0 : numerics.q31_multiplier)),
        least_sum_(Lanes::Splat(INT32_MIN >> left_)),
        greatest_sum_(Lanes::Splat(INT32_MAX >> left_)),
        min_(Lanes::Splat(static_cast<int32_t>(numerics.output_min) - numerics.output_zero_point)),
        max_(Lanes::Splat(static_cast<int32_t>(numerics.output_max) - numerics.output_zero_point)),
        zero_point_(Lanes::Splat(numerics.output_zero_point)) {}

  LF_INLINE Vector Finish(Vector sum, const void* /*multipliers*/) const {
    const Vector shifted =
        Lanes::ShiftLeft(Lanes::Min(greatest_sum_, Lanes::Max(least_sum_, sum)), left_);
    const Vector steps = Lanes::RoundingShiftRight(Lanes::MulQ31(shifted, multiplier_), right_);
    return Lanes::Add(Lanes::Min(max_, Lanes::Max(min_, steps)), zero_point_);
  }

 private:
  int left_, right_;
  Vector multiplier_, least_sum_, greatest_sum_, min_, max_, zero_point_;
};

// Up to a vector of elements in f32, less their zero point.
template <typename Format>
LF_INLINE auto LoadReals(const typename Format::Element* elements, size_t n, int32_t zero_point) {
  using Lanes = typename Format::Lanes;
  if constexpr (Format::kScaled) {
    return Lanes::Scale(Lanes::Add(Lanes::Load(elements, n), Lanes::Splat(-zero_point)),
                        Format::Floats::Splat(1));
  } else {
    return Lanes::Load(elements, n);
  }
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_FORMATS_H_
