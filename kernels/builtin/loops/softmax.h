// softmax of one row, in f32 whatever the type. Three passes find the maximum, the sum and the
// outputs; the last computes the exponentials again, and so needs no memory for them.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_SOFTMAX_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_SOFTMAX_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/row.h"
#include "kernels/drivers/elementwise.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa, typename Format>
class SoftmaxLoop {
  using Element = typename Format::Element;
  using Floats = typename Isa::Floats;
  using Reals = typename Floats::Vector;

  static constexpr size_t kLanes = Floats::kLanes;

  static void Run(size_t channels, const void* input, void* output, const lf_numerics* numerics) {
    const lf_numerics q = *numerics;
    // The input's zero point cancels.
    const auto load = [&](size_t i, size_t n)
                          LF_LAMBDA { return LoadReals<Format>(At<Element>(input, 0) + i, n, 0); };
    const float max = Reduce<Isa, Floats::Max>(channels, -__builtin_inff(), load);
    const auto exponential = [&](size_t i, size_t n) LF_LAMBDA {
      const Reals distance = Floats::Add(load(i, n), Floats::Splat(-max));
      return Exp<Isa>(Floats::Scale(distance, Floats::Splat(q.input_scale)));
    };
    const float sum = Reduce<Isa, Floats::Add>(channels, 0, exponential);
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
