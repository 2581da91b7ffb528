// Blocks of weights, as ggml lays them out.
//
// The loops over them need one more kind of lanes, the ISA's Codes. Its Block is 32 bytes:
//   Load(bytes), Store(bytes, block)
//   Low(block), High(block)   a nibble of each byte
//   Halves(bytes)             the low nibbles of 16 bytes, and then their high ones
//   Pairs(bytes, n)           the low and then the high nibble of each of 1 to 16 bytes
//   Subtract(block, code)
//   DotUnsigned(a, b)         the products, summed into Ints; a is nibbles, and b is not -128
//   Dot(a, b)                 the same for any signed a
//   Times(ints, factor)
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_BLOCKS_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_BLOCKS_H_

#include "kernels/builtin/loops/basics.h"
#include "kernels/drivers/blocks.h"

namespace lanefuzz::builtin {
namespace {

using drivers::BlockQ8_0;

struct BlockQ4_0 {
  Half scale;
  uint8_t nibbles[16];
};

struct BlockQ4_1 {
  Half scale, minimum;
  uint8_t nibbles[16];
};

// Eight parts of 32, each with a multiplier of the scale and one of the minimum.
struct BlockQ4K {
  Half scale, minimum;
  uint8_t multipliers[12];
  uint8_t nibbles[128];
};

struct PartMultipliers {
  uint8_t of_scale[8], of_minimum[8];
};

// Sixteen numbers of 6 bits, unpacked four at a time.
LF_INLINE PartMultipliers MultipliersOf(const BlockQ4K& block) {
  constexpr uint32_t kSixBits = 0x3F3F3F3F, kFourBits = 0x0F0F0F0F, kTopPair = 0x30303030;
  const auto scales = Read<uint32_t>(block.multipliers);
  const auto minimums = Read<uint32_t>(block.multipliers + 4);
  const auto shared = Read<uint32_t>(block.multipliers + 8);
  const uint32_t words[] = {scales & kSixBits, (shared & kFourBits) | (scales >> 2 & kTopPair),
                            minimums & kSixBits,
                            (shared >> 4 & kFourBits) | (minimums >> 2 & kTopPair)};
  return Read<PartMultipliers>(words);
}

template <typename Isa>
LF_INLINE float FromHalf(const Half& half) {
  const auto lanes = Isa::Floats::Load(&half, 1);
  return Read<float>(&lanes);
}

template <typename Isa>
LF_INLINE Half ToHalf(float value) {
  Half half = 0;
  Isa::Floats::Store(&half, Isa::Floats::Splat(value), 1);
  return half;
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_BLOCKS_H_
