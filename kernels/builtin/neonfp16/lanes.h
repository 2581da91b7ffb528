// NEON with the half-precision arithmetic of Armv8.2: eight lanes of f16, which is also the
// accumulator.
#ifndef LANEFUZZ_KERNELS_BUILTIN_NEONFP16_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_NEONFP16_LANES_H_

#include <arm_neon.h>

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/neon/partial.h"

namespace lanefuzz::builtin {
namespace {

struct NeonFp16 {
  struct Floats {
    using Lane = float16_t;
    using Vector = float16x8_t;
    static constexpr size_t kLanes = 8;
    static constexpr size_t kGroup = 1;

    static Vector Splat(Lane lane) { return vdupq_n_f16(lane); }
    static Lane Factor(Lane lane) { return lane; }
    static Vector Min(Vector a, Vector b) { return vbslq_f16(vcltq_f16(a, b), a, b); }
    static Vector Max(Vector a, Vector b) { return vbslq_f16(vcgtq_f16(a, b), a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return vfmaq_f16(sum, a, b); }
    static Vector Even(Vector low, Vector high) { return vuzp1q_f16(low, high); }

    LF_INLINE static Vector Load(const Lane* from, size_t n) {
      return LoadBytes<Vector>(from, n * sizeof(Lane));
    }
    LF_INLINE static Vector LoadGroups(const Lane* from, size_t n) { return Load(from, n); }
    LF_INLINE static void Store(Lane* to, Vector v, size_t n) {
      StoreBytes(to, v, n * sizeof(Lane));
    }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_NEONFP16_LANES_H_
