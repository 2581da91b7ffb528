// Packed tiles that are one vector wide, whatever its length:
//
//   bias     a lane per channel, with the input's zero point folded in
//   weights  [tap][depth][channel], zero where the tile is not full
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PACKING_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PACKING_H_

#include <type_traits>

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

template <size_t (*kLanes)(), typename Element>
struct VectorTile {
  using Lane = std::conditional_t<std::is_same_v<Element, float>, float, int32_t>;

  static size_t Bytes(size_t taps, size_t depth) {
    return kLanes() * (sizeof(Lane) + taps * depth * sizeof(Element));
  }

  static void Pack(const lf_filter* filter, const lf_numerics* numerics, void* packed) {
    const size_t lanes = kLanes();
    std::memset(packed, 0, Bytes(filter->taps, filter->depth));
    for (size_t c = 0; c < filter->channels; ++c) {
      Element* to = At<Element>(packed, lanes * sizeof(Lane)) + c;
      Lane bias = filter->bias != nullptr ? At<Lane>(filter->bias, 0)[c] : 0;
      for (size_t tap = 0; tap < filter->taps; ++tap) {
        for (size_t k = 0; k < filter->depth; ++k, to += lanes) {
          *to = Read<Element>(lf_weight(filter, c, tap, k));
          if constexpr (!std::is_same_v<Lane, float>)  // it wraps, as the accumulators do
            bias =
                static_cast<Lane>(static_cast<uint32_t>(bias) - *to * numerics->input_zero_point);
        }
      }
      At<Lane>(packed, 0)[c] = bias;
    }
  }

  static constexpr lf_packing kPacking = {Bytes, Pack};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALABLE_PACKING_H_
