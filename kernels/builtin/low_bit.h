// Kernels whose operands differ in format: those of convert, and of fully_connected and matmul.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOW_BIT_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOW_BIT_H_

#include <span>

#include "kernels/api/lanefuzz.h"
#include "kernels/drivers/low_bit.h"

namespace lanefuzz::builtin {

struct BlockDot {
  const char* weights;
  lf_input_rounding input_rounding;
  uint32_t terms_per_addition;
  lf_block_dot dot;
  size_t depth_tile = 1;  // where a row can have a tail
};

struct LowBitKernels {
  std::span<const BlockDot> block_dots;
  drivers::IntegerDot integer_dot;
  std::span<const drivers::Conversion> conversions;
  size_t conversion_tile;
};

namespace scalar {
extern const LowBitKernels kLowBit;
}
namespace avx2 {
extern const LowBitKernels kLowBit;
}

void AddLowBitKernels(const lf_host* host, const LowBitKernels& kernels, const char* isa,
                      const char* cpu);

}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOW_BIT_H_
