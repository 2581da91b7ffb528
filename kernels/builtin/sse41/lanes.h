// SSE4.1: 128-bit vectors.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SSE41_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_SSE41_LANES_H_

#include <smmintrin.h>

#include <type_traits>

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/x86/partial.h"

namespace lanefuzz::builtin {
namespace {

struct Sse41 {
  struct Floats {
    using Lane = float;
    using Vector = __m128;
    static constexpr size_t kLanes = 4;
    static constexpr size_t kGroup = 1;

    static Vector Splat(float lane) { return _mm_set1_ps(lane); }
    static float Factor(float lane) { return lane; }
    static Vector Min(Vector a, Vector b) { return _mm_min_ps(a, b); }
    static Vector Max(Vector a, Vector b) { return _mm_max_ps(a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) {
      return _mm_add_ps(sum, _mm_mul_ps(a, b));
    }
    static Vector Even(Vector low, Vector high) {
      return _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    }

    LF_INLINE static Vector Load(const float* from, size_t n) {
      return _mm_castsi128_ps(LoadBytes<16>(from, n * sizeof(float)));
    }
    LF_INLINE static Vector LoadGroups(const float* from, size_t n) { return Load(from, n); }
    LF_INLINE static void Store(float* to, Vector v, size_t n) {
      StoreBytes<16>(to, _mm_castps_si128(v), n * sizeof(float));
    }
  };

  // Products come from pmaddwd, so an operand is a pair of 16-bit integers to a lane.
  struct Ints {
    using Lane = int32_t;
    using Vector = __m128i;
    static constexpr size_t kLanes = 4;
    static constexpr size_t kGroup = 2;

    static Vector Splat(int32_t lane) { return _mm_set1_epi32(lane); }
    static int32_t Factor(int32_t lane) { return lane & 0xFFFF; }
    static Vector Min(Vector a, Vector b) { return _mm_min_epi32(a, b); }
    static Vector Max(Vector a, Vector b) { return _mm_max_epi32(a, b); }
    static Vector Add(Vector a, Vector b) { return _mm_add_epi32(a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return Add(sum, _mm_madd_epi16(a, b)); }
    static Vector SubtractFromGroups(Vector v, int32_t zero_point) {
      return _mm_sub_epi16(v, _mm_set1_epi16(static_cast<int16_t>(zero_point)));
    }
    static Vector Even(Vector low, Vector high) {
      return _mm_castps_si128(Floats::Even(_mm_castsi128_ps(low), _mm_castsi128_ps(high)));
    }

    LF_INLINE static Vector Load(const uint8_t* from, size_t n) {
      return _mm_cvtepu8_epi32(LoadBytes<4>(from, n));
    }
    LF_INLINE static Vector Load(const int8_t* from, size_t n) {
      return _mm_cvtepi8_epi32(LoadBytes<4>(from, n));
    }
    LF_INLINE static Vector LoadGroups(const uint8_t* from, size_t n) {
      return _mm_cvtepu8_epi16(LoadBytes<8>(from, n));
    }
    LF_INLINE static Vector LoadGroups(const int8_t* from, size_t n) {
      return _mm_cvtepi8_epi16(LoadBytes<8>(from, n));
    }
    // The lanes are clamped already, so their low bytes are the elements of either sign.
    LF_INLINE static void Store(void* to, Vector v, size_t n) {
      StoreBytes<4>(to, _mm_shuffle_epi8(v, _mm_set1_epi32(0x0C080400)), n);
    }

    static __m128 Scale(Vector v, __m128 multipliers) {
      return _mm_mul_ps(_mm_cvtepi32_ps(v), multipliers);
    }
    static Vector Round(__m128 v) { return _mm_cvtps_epi32(v); }

    static Vector ShiftLeft(Vector v, int bits) { return _mm_slli_epi32(v, bits); }

    // Bits 31 to 62 of each rounded product move to the half of 64 bits that its lane came from.
    static Vector MulQ31(Vector v, Vector multiplier) {
      const Vector half = _mm_set1_epi64x(1 << 30);
      const Vector even = _mm_add_epi64(_mm_mul_epi32(v, multiplier), half);
      const Vector odd = _mm_add_epi64(_mm_mul_epi32(_mm_srli_epi64(v, 32), multiplier), half);
      return _mm_blend_epi16(_mm_srli_epi64(even, 31), _mm_slli_epi64(odd, 1), 0xCC);
    }

    // Rounds the magnitude, which is unsigned and has room for the half.
    static Vector RoundingShiftRight(Vector v, int bits) {
      const Vector half = Splat(static_cast<int32_t>(uint32_t{1} << bits >> 1));
      return _mm_sign_epi32(_mm_srli_epi32(Add(_mm_abs_epi32(v), half), bits), v);
    }
  };

  template <typename T>
  struct Bytes {
    using Lane = T;
    using Vector = __m128i;
    static constexpr size_t kLanes = 16;

    static Vector Splat(T lane) { return _mm_set1_epi8(static_cast<char>(lane)); }
    static Vector Min(Vector a, Vector b) {
      return std::is_signed_v<T> ? _mm_min_epi8(a, b) : _mm_min_epu8(a, b);
    }
    static Vector Max(Vector a, Vector b) {
      return std::is_signed_v<T> ? _mm_max_epi8(a, b) : _mm_max_epu8(a, b);
    }
    LF_INLINE static Vector Load(const T* from, size_t n) { return LoadBytes<16>(from, n); }
    LF_INLINE static void Store(T* to, Vector v, size_t n) { StoreBytes<16>(to, v, n); }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SSE41_LANES_H_
