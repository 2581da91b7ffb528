#include "reference/blocks.h"

#include <cmath>
#include <cstdint>

#include "reference/formats.h"

namespace lanefuzz::reference {
namespace {

double HalfAt(const void* bytes) {
  double value = 0;
  kF16.unpack(static_cast<const std::byte*>(bytes), {&value, 1});
  return value;
}

}  // namespace

// A scale, then 32 codes with an offset of 8: the first 16 in the low nibbles, the rest in the
// high.
void DecodeQ4_0(const void* block, double* values, double* magnitudes) {
  const double scale = HalfAt(block);
  const uint8_t* codes = static_cast<const uint8_t*>(block) + 2;
  for (int i = 0; i < 32; ++i) {
    const int code = codes[i % 16] >> (i / 16 * 4) & 15;
    values[i] = scale * (code - 8);
    magnitudes[i] = std::abs(scale) * (code + 8);
  }
}

// A scale, then 32 signed bytes.
void DecodeQ8_0(const void* block, double* values, double* magnitudes) {
  const double scale = HalfAt(block);
  const int8_t* codes = static_cast<const int8_t*>(block) + 2;
  for (int i = 0; i < 32; ++i) {
    values[i] = scale * codes[i];
    magnitudes[i] = std::abs(values[i]);
  }
}

}  // namespace lanefuzz::reference
