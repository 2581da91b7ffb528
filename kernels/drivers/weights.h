#ifndef LANEFUZZ_KERNELS_DRIVERS_WEIGHTS_H_
#define LANEFUZZ_KERNELS_DRIVERS_WEIGHTS_H_

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// A call's weights and bias, packed tile by tile. No tile spans two groups.
class PackedWeights {
 public:
  PackedWeights() = default;
  PackedWeights(const lf_call& call, const lf_numerics& numerics, const lf_packing& packing,
                size_t tile, size_t groups = 1);

  bool LacksMemory() const { return tile_bytes_ != 0 && data_ == nullptr; }
  const std::byte* Tile(size_t index) const { return data_ + index * tile_bytes_; }

 private:
  std::byte* data_ = nullptr;
  size_t tile_bytes_ = 0;
};

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_WEIGHTS_H_
