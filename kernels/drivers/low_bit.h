// Products of 8-bit inputs that give floats, and conversions between formats.
#ifndef LANEFUZZ_KERNELS_DRIVERS_LOW_BIT_H_
#define LANEFUZZ_KERNELS_DRIVERS_LOW_BIT_H_

#include <cstddef>
#include <cstdint>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

struct IntegerDot {
  static constexpr size_t kRows = 4;
  static constexpr size_t kPiece = 256;  // the most `count`, far from any overflow

  size_t tile;
  // Turns pairs of nibbles into `count` codes from -8 to 7.
  void (*unpack)(size_t count, const void* nibbles, int8_t* codes);
  // sums[r] = the sum of (inputs[r][k] - zero_points[r]) * weights[k], for each of kRows rows.
  void (*run)(size_t count, const int8_t* const* inputs, const int32_t* zero_points,
              const int8_t* weights, int32_t* sums);
};

// What an 8-bit code stands for.
struct Steps {
  float scale;
  int32_t zero_point;
};

// Rows of a format, to f32 and back. `narrow` may be null, and both are for f32 itself.
struct RowFormat {
  const char* name;  // as a domain has it
  void (*widen)(size_t count, const void* from, Steps steps, float* to);
  void (*narrow)(size_t count, const float* from, Steps steps, void* to);
  Steps (*fit)(size_t count, const float* row);  // null unless each row has its own
  bool has_blocks;
};

struct Conversion {
  const RowFormat *from, *to;
};

// fully_connected and matmul, for the cases of BlockDotDomain.
void DriveIntegerDot(const IntegerDot* microkernel, lf_kernel* kernel);
void DriveConvert(const Conversion* conversion, lf_kernel* kernel);

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_LOW_BIT_H_
