#include "kernels/drivers/blocks.h"

#include <fp16.h>

#include <cmath>
#include <cstddef>

namespace lanefuzz::drivers {
namespace {

template <size_t kCount>
float Extreme(const float* x) {
  float extreme = 0;
  for (size_t i = 0; i < kCount; ++i)
    extreme = std::fabs(x[i]) > std::fabs(extreme) ? x[i] : extreme;
  return extreme;
}

// Returns their sum. The limits are met only by NaN, or where the reciprocal has overflowed.
int MakeCodes(const float* x, size_t count, float scale, int8_t* codes) {
  const float reciprocal = scale != 0 ? 1 / scale : 0;
  int sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const float steps = x[i] * reciprocal;
    codes[i] = static_cast<int8_t>(std::round(steps > -127 ? (steps < 127 ? steps : 127) : -127));
    sum += codes[i];
  }
  return sum;
}

}  // namespace

void QuantizeQ8_0(const float* row, void* blocks, int64_t count) {
  for (auto* block = static_cast<BlockQ8_0*>(blocks); count > 0; count -= 32, row += 32, ++block) {
    const float scale = std::fabs(Extreme<32>(row)) / 127;
    MakeCodes(row, 32, scale, block->codes);
    block->scale = fp16_ieee_from_fp32_value(scale);
  }
}

void QuantizeQ8_1(const float* row, void* blocks, int64_t count) {
  for (auto* block = static_cast<BlockQ8_1*>(blocks); count > 0; count -= 32, row += 32, ++block) {
    const float scale = std::fabs(Extreme<32>(row)) / 127;
    block->sum = fp16_ieee_from_fp32_value(scale * MakeCodes(row, 32, scale, block->codes));
    block->scale = fp16_ieee_from_fp32_value(scale);
  }
}

void QuantizeQ8K(const float* row, void* blocks, int64_t count) {
  for (auto* block = static_cast<BlockQ8K*>(blocks); count > 0; count -= 256, row += 256, ++block) {
    block->scale = Extreme<256>(row) / -127;
    for (size_t i = 0; i < 256; i += 16)
      block->sums[i / 16] =
          static_cast<int16_t>(MakeCodes(row + i, 16, block->scale, block->codes + i));
  }
}

void NarrowToF16(const float* row, void* blocks, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    static_cast<uint16_t*>(blocks)[i] = fp16_ieee_from_fp32_value(row[i]);
}

void NarrowToBf16(const float* row, void* blocks, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const uint32_t bits = fp32_to_bits(row[i]);
    static_cast<uint16_t*>(blocks)[i] =
        std::isnan(row[i]) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  }
}

}  // namespace lanefuzz::drivers
