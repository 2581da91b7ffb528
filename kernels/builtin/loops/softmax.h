// softmax of one row, in f32 whatever the type. Three passes find the maximum, the sum and the
// outputs; the last computes the exponentials again, and so needs no memory for them.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_SOFTMAX_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_SOFTMAX_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/drivers/elementwise.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa, typename Format>
class SoftmaxLoop {
  using Element = typename Format::Element;
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Reals = typename Floats::Vector;

  static constexpr size_t kLanes = Floats::kLanes;

  // For x <= 0, as 2^n * exp(r) with |r| <= ln(2) / 2, where Taylor's series is within 2^-27 after
  // eight terms. At the cut-off n is -127, which as an exponent field is the number 0.
  LF_INLINE static Reals Exp(Reals x) {
    constexpr float kCutoff = -88, kLog2E = 1.442695F;
    constexpr float kLn2High = 0.693359375F;  // few enough bits for its product with n to be exact
    constexpr float kLn2Low = -2.1219444e-4F;
    x = Floats::Max(Floats::Splat(kCutoff), x);
    const auto n = Ints::Round(Floats::Scale(x, Floats::Splat(kLog2E)));
    const Reals minus_n = Ints::Scale(n, Floats::Splat(-1));
    const Reals r = Floats::MulAdd(minus_n, Floats::Splat(kLn2Low),
                                   Floats::MulAdd(minus_n, Floats::Splat(kLn2High), x));
    Reals series = Floats::Splat(0);
    float factorial = 5040;
#pragma unroll
    for (int k = 7; k > 0; factorial /= k--) {
      series = Floats::MulAdd(series, r, Floats::Splat(1 / factorial));
    }
    series = Floats::MulAdd(series, r, Floats::Splat(1));
    const auto power = Ints::ShiftLeft(Ints::Add(n, Ints::Splat(127)), 23);
    return Floats::Scale(series, Read<Reals>(&power));
  }

  // Combines the lanes of `row(i, n)` over the whole row. Spare lanes count as `identity`.
  template <auto kCombine, typename Row>
  LF_INLINE static float Reduce(size_t channels, float identity, Row row) {
    Reals partial = Floats::Splat(identity);
    ForEachVector<kLanes>(channels, [&](size_t i, size_t n) LF_LAMBDA {
      partial = kCombine(Floats::Fill(row(i, n), n, identity), partial);
    });
    Reals total = partial;
    for (size_t lane = 1; lane < kLanes; ++lane) {
      total = kCombine(Floats::Splat(Read<float>(At(&partial, lane * sizeof(float)))), total);
    }
    return Read<float>(&total);
  }

  static void Run(size_t channels, const void* input, void* output, const lf_numerics* numerics) {
    const lf_numerics q = *numerics;
    // The input's zero point cancels.
    const auto load = [&](size_t i, size_t n)
                          LF_LAMBDA { return LoadReals<Format>(At<Element>(input, 0) + i, n, 0); };
    const float max = Reduce<Floats::Max>(channels, -__builtin_inff(), load);
    const auto exponential = [&](size_t i, size_t n) LF_LAMBDA {
      const Reals distance = Floats::Add(load(i, n), Floats::Splat(-max));
      return Exp(Floats::Scale(distance, Floats::Splat(q.input_scale)));
    };
    const float sum = Reduce<Floats::Add>(channels, 0, exponential);
    const Reals multiplier = Floats::Splat(1 / (sum * q.output_scale));
    const Format format(q);
    ForEachVector<kLanes>(channels, [&](size_t i, size_t n) LF_LAMBDA {
      Format::Lanes::Store(At<Element>(output, 0) + i,
                           format.Narrow(Floats::Scale(exponential(i, n), multiplier)), n);
    });
  }

 public:
  static constexpr drivers::SoftmaxMicrokernel kMicrokernel = {kLanes, Run};
};

template <typename Isa, typename Format>
constexpr drivers::SoftmaxMicrokernel kSoftmaxRow = SoftmaxLoop<Isa, Format>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_SOFTMAX_H_
