// depthwise_conv in NHWC.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_DEPTHWISE_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_DEPTHWISE_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/loops/channelwise.h"
#include "kernels/builtin/loops/packing.h"

namespace lanefuzz::builtin {
namespace {

template <typename Format, size_t kVectors>
class WeightedSum {
 public:
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Vector = typename Lanes::Vector;
  using Layout = Packed<Format, kVectors * Lanes::kLanes, Weights::kFactors>;
  static constexpr lf_packing kPacking = Layout::kPacking;

  LF_INLINE WeightedSum(const void* weights, size_t taps, const lf_numerics& numerics)
      : format_(numerics), weights_(weights), tile_bytes_(Layout::TileBytes(taps, 1)) {}

  LF_INLINE Vector Start(size_t tile, size_t v) const { return Read<Vector>(Find(tile, 0, v)); }

  LF_INLINE Vector Step(Vector sum, Vector input, size_t tile, size_t v, size_t tap) const {
    const auto weight = Read<Vector>(Find(tile, Layout::kFirstWeight, tap * kVectors + v));
    return Lanes::MulAdd(input, weight, sum);
  }

  LF_INLINE Vector Finish(Vector sum, size_t tile, size_t v) const {
    return format_.Finish(sum, Find(tile, Layout::kMultipliers, v));
  }

 private:
  LF_INLINE const void* Find(size_t tile, size_t section, size_t vector) const {
    return At(At(weights_, tile * tile_bytes_), section + vector * sizeof(Vector));
  }

  Format format_;
  const void* weights_;
  size_t tile_bytes_;
};

template <typename Format, size_t kVectors, size_t kPass>
constexpr lf_depthwise kDepthwise =
    Channelwise<WeightedSum<Format, kVectors>, kVectors, kPass>::kMicrokernel;

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_DEPTHWISE_H_
