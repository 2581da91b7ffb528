// NEON with the dot product of Armv8.2, which sums four products of bytes into each lane.
#ifndef LANEFUZZ_KERNELS_BUILTIN_NEONDOT_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_NEONDOT_LANES_H_

#include <arm_neon.h>

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/neon/lanes.h"
#include "kernels/builtin/neon/partial.h"

namespace lanefuzz::builtin {
namespace {

// For GEMM alone: an operand is four bytes to a lane, as they lie in memory.
struct NeonDot {
  using Floats = Neon::Floats;

  struct Ints : Neon::Ints {
    static constexpr size_t kGroup = 4;

    // A weight less its zero point does not fit a byte, so the two are multiplied apart.
    struct Difference {
      uint8x16_t weights, zero_points;
    };

    LF_INLINE static Vector LoadGroups(const void* from, size_t n) {
      return LoadBytes<Vector>(from, n);
    }
    static Difference SubtractFromGroups(Vector v, int32_t zero_point) {
      return {vreinterpretq_u8_s32(v), vdupq_n_u8(static_cast<uint8_t>(zero_point))};
    }

    static Vector MulAdd(Vector a, Vector b, Vector sum) {
      return vdotq_s32(sum, vreinterpretq_s8_s32(a), vreinterpretq_s8_s32(b));
    }
    static Vector MulAdd(Vector a, Difference b, Vector sum) {
      const uint8x16_t inputs = vreinterpretq_u8_s32(a);
      return vreinterpretq_s32_u32(
          vsubq_u32(vdotq_u32(vreinterpretq_u32_s32(sum), inputs, b.weights),
                    vdotq_u32(vdupq_n_u32(0), inputs, b.zero_points)));
    }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_NEONDOT_LANES_H_
