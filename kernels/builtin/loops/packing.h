// The layout of one packed tile, for every operator:
//
//   bias         a lane per channel, with the input's zero point folded in
//   multipliers  a float per channel, if the format is scaled
//   weights      [tap][depth / group][channel][group], zero where the tile or a group is not full
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_PACKING_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_PACKING_H_

#include <type_traits>

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

enum class Weights {
  kElements,  // as they came, in groups: a GEMM has many, and widens each for a whole tile of rows
  kFactors,   // ready to multiply: a depthwise filter is small, and each load feeds one product
};

template <typename Format, size_t kTile, Weights kWeights>
class Packed {
  using Element = typename Format::Element;
  using Lanes = typename Format::Lanes;
  using Lane = typename Lanes::Lane;
  using Weight = std::conditional_t<kWeights == Weights::kElements, Element, Lane>;

  static constexpr bool kQuantized = std::is_integral_v<Lane>;
  static constexpr size_t kGroup = kWeights == Weights::kElements ? Lanes::kGroup : 1;
  // Bias and multipliers fill whole vectors, by repeating the last channel's.
  static constexpr size_t kHeaderLanes = DivideUp(kTile, Lanes::kLanes) * Lanes::kLanes;

 public:
  // Offsets in bytes. The bias is at 0.
  static constexpr size_t kMultipliers = kHeaderLanes * sizeof(Lane);
  static constexpr size_t kFirstWeight = kMultipliers * (Format::kScaled ? 2 : 1);

  static size_t TileBytes(size_t taps, size_t depth) {
    return kFirstWeight + taps * TapWeights(depth) * sizeof(Weight);
  }

 private:
  static size_t TapWeights(size_t depth) { return DivideUp(depth, kGroup) * kGroup * kTile; }

  static Lane Widen(Element element) {
    if constexpr (std::is_same_v<Element, Half> || std::is_same_v<Element, Bfloat>) {
      Lane lane;
      Lanes::Store(&lane, Lanes::Load(&element, 1), 1);
      return lane;
    } else {
      return element;
    }
  }

  static void PackTile(const lf_filter* filter_pointer, const lf_numerics* numerics, void* packed) {
    const lf_filter filter = *filter_pointer;
    const Lane zero_point = numerics->weight_zero_point;
    std::memset(packed, 0, TileBytes(filter.taps, filter.depth));

    uint32_t sums[kTile] = {};  // these wrap, as the accumulators do on the way to a sum that fits
    const size_t channels = filter.channels, channel_stride = filter.channel_stride;
    const size_t depth = filter.depth, depth_stride = filter.depth_stride;
    for (size_t tap = 0; tap < filter.taps; ++tap) {
      const void* from = lf_weight(&filter, 0, tap, 0);
      Weight* to = At<Weight>(packed, kFirstWeight) + tap * TapWeights(filter.depth);
      for (size_t c = 0; c < channels; ++c) {
        uint32_t sum = 0;
        for (size_t k = 0; k < depth; ++k) {
          const auto weight = Read<Element>(At(from, c * channel_stride + k * depth_stride));
          if constexpr (kQuantized) sum += weight - zero_point;
          if constexpr (kWeights == Weights::kElements) {
            to[(k / kGroup * kTile + c) * kGroup + k % kGroup] = weight;
          } else {
            to[k * kTile + c] = Lanes::Factor(Widen(weight) - zero_point);
          }
        }
        if constexpr (kQuantized) sums[c] += sum;
      }
    }
    PackHeader(filter, *numerics, sums, packed);
  }

  static void PackHeader(const lf_filter& filter, const lf_numerics& numerics, const uint32_t* sums,
                         void* packed) {
    for (size_t lane = 0; lane < kHeaderLanes; ++lane) {
      const size_t c = Min(lane, filter.channels - 1);
      Lane& bias = At<Lane>(packed, 0)[lane];
      if constexpr (kQuantized) {
        const uint32_t given = filter.bias != nullptr ? At<int32_t>(filter.bias, 0)[c] : 0;
        bias = static_cast<Lane>(given - sums[c] * numerics.input_zero_point);
      } else if (filter.bias != nullptr) {
        bias = Widen(At<Element>(filter.bias, 0)[c]);
      }
      if constexpr (Format::kScaled) {
        At<float>(packed, kMultipliers)[lane] = lf_multiplier(&filter, &numerics, c);
      }
    }
  }

 public:
  // Factors for less than a vector of channels are broadcast, and need no more than their own
  // alignment.
  static constexpr lf_packing kPacking = {TileBytes, PackTile,
                                          Min(kTile, Lanes::kLanes) * sizeof(Lane)};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_PACKING_H_
