// max_pool in NHWC.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_MAX_POOL_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_MAX_POOL_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/channelwise.h"

namespace lanefuzz::builtin {
namespace {

// Starts from the lower clamp, and so never holds NaN: Max passes over one in the input.
template <typename L, typename T>
class Maximum {
 public:
  using Element = T;
  using Lanes = L;
  using Vector = typename Lanes::Vector;
  static constexpr lf_packing kPacking = {};

  LF_INLINE Maximum(const void* /*weights*/, size_t /*taps*/, const lf_numerics& numerics)
      : min_(Lanes::Splat(static_cast<typename Lanes::Lane>(numerics.output_min))),
        max_(Lanes::Splat(static_cast<typename Lanes::Lane>(numerics.output_max))) {}

  LF_INLINE Vector Start(size_t /*tile*/, size_t /*v*/) const { return min_; }

  LF_INLINE Vector Step(Vector maximum, Vector input, size_t /*tile*/, size_t /*v*/,
                        size_t /*tap*/) const {
    return Lanes::Max(input, maximum);
  }

  LF_INLINE Vector Finish(Vector maximum, size_t /*tile*/, size_t /*v*/) const {
    return Lanes::Min(maximum, max_);
  }

 private:
  Vector min_, max_;
};

template <typename Lanes, typename Element, size_t kVectors>
constexpr lf_depthwise kMaximum = Channelwise<Maximum<Lanes, Element>, kVectors, 9>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_MAX_POOL_H_
