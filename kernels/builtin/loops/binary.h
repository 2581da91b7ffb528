// add and mul, in f32 whatever the type.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_BINARY_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_BINARY_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/drivers/elementwise.h"

namespace lanefuzz::builtin {
namespace {

enum class Arithmetic { kAdd, kMul };

template <typename Format, Arithmetic kArithmetic>
class BinaryLoop {
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Floats = typename Format::Floats;
  using Reals = typename Floats::Vector;

  static constexpr size_t kLanes = Lanes::kLanes;

  // In output steps.
  LF_INLINE static Reals Combine(Reals a, Reals b, const lf_numerics& q) {
    if constexpr (!Format::kScaled) {
      return kArithmetic == Arithmetic::kAdd ? Floats::Add(a, b) : Floats::Scale(a, b);
    } else if constexpr (kArithmetic == Arithmetic::kAdd) {
      return Floats::MulAdd(a, Floats::Splat(q.input_scale / q.output_scale),
                            Floats::Scale(b, Floats::Splat(q.weight_scale / q.output_scale)));
    } else {
      return Floats::Scale(Floats::Scale(a, b),
                           Floats::Splat(q.input_scale * q.weight_scale / q.output_scale));
    }
  }

  template <bool kBroadcast>
  static void Run(size_t count, const void* first, const void* second, void* output,
                  const lf_numerics* numerics) {
    const lf_numerics q = *numerics;
    const Format format(q);
    const Element* a = At<Element>(first, 0);
    const Element* b = At<Element>(second, 0);
    const Reals one_b = LoadReals<Format>(b, 1, q.weight_zero_point);
    const Reals every_b = Floats::Splat(Read<float>(&one_b));
    ForEachVector<kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
      const Reals result =
          Combine(LoadReals<Format>(a + i, n, q.input_zero_point),
                  kBroadcast ? every_b : LoadReals<Format>(b + i, n, q.weight_zero_point), q);
      Lanes::Store(At<Element>(output, 0) + i, format.Narrow(result), n);
    });
  }

 public:
  static constexpr drivers::BinaryMicrokernel kMicrokernel = {kLanes, Run<false>, Run<true>};
};

template <typename Format>
constexpr drivers::BinaryMicrokernel kSum = BinaryLoop<Format, Arithmetic::kAdd>::kMicrokernel;

template <typename Format>
constexpr drivers::BinaryMicrokernel kProduct = BinaryLoop<Format, Arithmetic::kMul>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_BINARY_H_
