// NEON, as every AArch64 processor has it: 128-bit vectors.
#ifndef LANEFUZZ_KERNELS_BUILTIN_NEON_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_NEON_LANES_H_

#include <arm_neon.h>

#include <type_traits>

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/neon/partial.h"

namespace lanefuzz::builtin {
namespace {

struct Neon {
  struct Floats {
    using Lane = float;
    using Vector = float32x4_t;
    static constexpr size_t kLanes = 4;
    static constexpr size_t kGroup = 1;

    static Vector Splat(float lane) { return vdupq_n_f32(lane); }
    static float Factor(float lane) { return lane; }
    // By comparison: fmin gives NaN for either operand, and fminnm for a signalling one.
    static Vector Min(Vector a, Vector b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
    static Vector Max(Vector a, Vector b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return vfmaq_f32(sum, a, b); }
    static Vector Even(Vector low, Vector high) { return vuzp1q_f32(low, high); }

    LF_INLINE static Vector Load(const float* from, size_t n) {
      return LoadBytes<Vector>(from, n * sizeof(float));
    }
    LF_INLINE static Vector Load(const Half* from, size_t n) {
      return vcvt_f32_f16(vget_low_f16(LoadBytes<float16x8_t, 8>(from, n * sizeof(Half))));
    }
    template <typename Element>
    LF_INLINE static Vector LoadGroups(const Element* from, size_t n) {
      return Load(from, n);
    }
    LF_INLINE static void Store(float* to, Vector v, size_t n) {
      StoreBytes(to, v, n * sizeof(float));
    }
    LF_INLINE static void Store(Half* to, Vector v, size_t n) {
      const float16x4_t halves = vcvt_f16_f32(v);
      StoreBytes<8>(to, vcombine_f16(halves, halves), n * sizeof(Half));
    }
  };

  struct Ints {
    using Lane = int32_t;
    using Vector = int32x4_t;
    static constexpr size_t kLanes = 4;
    static constexpr size_t kGroup = 1;

    static Vector Splat(int32_t lane) { return vdupq_n_s32(lane); }
    static int32_t Factor(int32_t lane) { return lane; }
    static Vector Min(Vector a, Vector b) { return vminq_s32(a, b); }
    static Vector Max(Vector a, Vector b) { return vmaxq_s32(a, b); }
    static Vector Add(Vector a, Vector b) { return vaddq_s32(a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return vmlaq_s32(sum, a, b); }
    static Vector SubtractFromGroups(Vector v, int32_t zero_point) {
      return vsubq_s32(v, Splat(zero_point));
    }
    static Vector Even(Vector low, Vector high) { return vuzp1q_s32(low, high); }

    LF_INLINE static Vector Load(const uint8_t* from, size_t n) {
      const uint16x8_t words = vmovl_u8(vget_low_u8(LoadBytes<uint8x16_t, 4>(from, n)));
      return vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(words)));
    }
    LF_INLINE static Vector Load(const int8_t* from, size_t n) {
      return vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8(LoadBytes<int8x16_t, 4>(from, n)))));
    }
    template <typename Element>
    LF_INLINE static Vector LoadGroups(const Element* from, size_t n) {
      return Load(from, n);
    }
    // The lanes are clamped already, so their low bytes are the elements of either sign.
    LF_INLINE static void Store(void* to, Vector v, size_t n) {
      const uint8x16_t low_bytes = vreinterpretq_u8_u32(vdupq_n_u32(0x0C080400));
      StoreBytes<4>(to, vqtbl1q_u8(vreinterpretq_u8_s32(v), low_bytes), n);
    }

    static float32x4_t Scale(Vector v, float32x4_t multipliers) {
      return vmulq_f32(vcvtq_f32_s32(v), multipliers);
    }
    static Vector Round(float32x4_t v) { return vcvtnq_s32_f32(v); }

    static Vector ShiftLeft(Vector v, int bits) { return vshlq_s32(v, Splat(bits)); }
    static Vector MulQ31(Vector v, Vector multiplier) { return vqrdmulhq_s32(v, multiplier); }

    // The instruction rounds ties up, so a negative lane that is to be shifted first loses one.
    static Vector RoundingShiftRight(Vector v, int bits) {
      const Vector shift = Splat(-bits);
      return vrshlq_s32(vqaddq_s32(v, vshrq_n_s32(vandq_s32(v, shift), 31)), shift);
    }
  };

  template <typename T>
  struct Bytes {
    using Lane = T;
    using Vector = std::conditional_t<std::is_signed_v<T>, int8x16_t, uint8x16_t>;
    static constexpr size_t kLanes = 16;

    static Vector Splat(T lane) {
      return __builtin_bit_cast(Vector, vdupq_n_u8(static_cast<uint8_t>(lane)));
    }
    static int8x16_t Min(int8x16_t a, int8x16_t b) { return vminq_s8(a, b); }
    static int8x16_t Max(int8x16_t a, int8x16_t b) { return vmaxq_s8(a, b); }
    static uint8x16_t Min(uint8x16_t a, uint8x16_t b) { return vminq_u8(a, b); }
    static uint8x16_t Max(uint8x16_t a, uint8x16_t b) { return vmaxq_u8(a, b); }
    LF_INLINE static Vector Load(const T* from, size_t n) { return LoadBytes<Vector>(from, n); }
    LF_INLINE static void Store(T* to, Vector v, size_t n) { StoreBytes(to, v, n); }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_NEON_LANES_H_
