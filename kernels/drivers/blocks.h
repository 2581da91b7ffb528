// The blocks that a float input is quantized to, as ggml lays them out, and plain C++ that does so.
#ifndef LANEFUZZ_KERNELS_DRIVERS_BLOCKS_H_
#define LANEFUZZ_KERNELS_DRIVERS_BLOCKS_H_

#include <cstdint>

namespace lanefuzz::drivers {

// A uint16_t holds an f16.
struct BlockQ8_0 {
  uint16_t scale;
  int8_t codes[32];
};

struct BlockQ8_1 {
  uint16_t scale, sum;
  int8_t codes[32];
};

struct BlockQ8K {
  float scale;
  int8_t codes[256];
  int16_t sums[16];  // of every 16 codes
};

// `count` is whole blocks. Ties go away from zero.
using Quantizer = void(const float* row, void* blocks, int64_t count);
Quantizer QuantizeQ8_0, QuantizeQ8_1, QuantizeQ8K;
// To nearest, ties to even.
Quantizer NarrowToF16, NarrowToBf16;

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_BLOCKS_H_
