// avg_pool in NHWC.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_AVG_POOL_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_AVG_POOL_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/channelwise.h"

namespace lanefuzz::builtin {
namespace {

template <typename Format>
class Mean {
 public:
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Vector = typename Lanes::Vector;
  static constexpr lf_packing kPacking = {};

  // Every tap, on padding or not, adds the input's zero point once. The sum wraps.
  LF_INLINE Mean(const void* multiplier, size_t taps, const lf_numerics& numerics)
      : format_(numerics),
        start_(Lanes::Splat(static_cast<int32_t>(taps * -numerics.input_zero_point))),
        multiplier_(Floats::Splat(Read<float>(multiplier))) {}

  LF_INLINE Vector Start(size_t /*tile*/, size_t /*v*/) const { return start_; }

  LF_INLINE Vector Step(Vector sum, Vector input, size_t /*tile*/, size_t /*v*/,
                        size_t /*tap*/) const {
    return Lanes::Add(sum, input);
  }

  LF_INLINE Vector Finish(Vector sum, size_t /*tile*/, size_t /*v*/) const {
    return format_.Narrow(Lanes::Scale(sum, multiplier_));
  }

 private:
  using Floats = typename Format::Floats;

  Format format_;
  Vector start_;
  typename Floats::Vector multiplier_;
};

template <typename Format, size_t kVectors>
constexpr lf_depthwise kMean = Channelwise<Mean<Format>, kVectors, 9>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_AVG_POOL_H_
