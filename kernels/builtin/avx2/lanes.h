// AVX2 with FMA and F16C: 256-bit vectors.
#ifndef LANEFUZZ_KERNELS_BUILTIN_AVX2_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_AVX2_LANES_H_

#include <immintrin.h>

#include <type_traits>

#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/x86/partial.h"

namespace lanefuzz::builtin {
namespace {

struct Avx2 {
  struct Floats {
    using Lane = float;
    using Vector = __m256;
    static constexpr size_t kLanes = 8;
    static constexpr size_t kGroup = 1;

    static Vector Splat(float lane) { return _mm256_set1_ps(lane); }
    static float Factor(float lane) { return lane; }
    static Vector Min(Vector a, Vector b) { return _mm256_min_ps(a, b); }
    static Vector Max(Vector a, Vector b) { return _mm256_max_ps(a, b); }
    static Vector Add(Vector a, Vector b) { return _mm256_add_ps(a, b); }
    static Vector Scale(Vector v, Vector multipliers) { return _mm256_mul_ps(v, multipliers); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return _mm256_fmadd_ps(a, b, sum); }
    static Vector Even(Vector low, Vector high) {
      const __m256d pairs = _mm256_castps_pd(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
      return _mm256_castpd_ps(_mm256_permute4x64_pd(pairs, _MM_SHUFFLE(3, 1, 2, 0)));
    }

    static Vector SwapNeighbours(Vector v) { return _mm256_permute_ps(v, _MM_SHUFFLE(2, 3, 0, 1)); }

    static __m256i FirstLanes(size_t n) {
      return _mm256_cmpgt_epi32(_mm256_set1_epi32(n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    }
    static Vector Fill(Vector v, size_t n, float lane) {
      return _mm256_blendv_ps(Splat(lane), v, _mm256_castsi256_ps(FirstLanes(n)));
    }

    LF_INLINE static Vector Load(const float* from, size_t n) {
      if (n == kLanes) [[likely]] {
        return _mm256_loadu_ps(from);
      }
      return _mm256_maskload_ps(from, FirstLanes(n));
    }
    LF_INLINE static Vector Load(const Half* from, size_t n) {
      return _mm256_cvtph_ps(LoadBytes<16>(from, n * sizeof(Half)));
    }
    LF_INLINE static Vector Load(const Bfloat* from, size_t n) {
      const __m256i words = _mm256_cvtepu16_epi32(LoadBytes<16>(from, n * sizeof(Bfloat)));
      return _mm256_castsi256_ps(_mm256_slli_epi32(words, 16));
    }
    template <typename Element>
    LF_INLINE static Vector LoadGroups(const Element* from, size_t n) {
      return Load(from, n);
    }
    LF_INLINE static void Store(float* to, Vector v, size_t n) {
      if (n == kLanes) [[likely]] {
        return _mm256_storeu_ps(to, v);
      }
      StorePartial(to, v, n);
    }
    // In pieces, because a masked store is slow on AMD processors.
    static void StorePartial(float* to, Vector v, size_t n) {
      __m128 rest = _mm256_castps256_ps128(v);
      if (n & 4) {
        _mm_storeu_ps(to, rest);
        rest = _mm256_extractf128_ps(v, 1);
      }
      StoreUnder16(to + (n & 4), _mm_castps_si128(rest), (n & 3) * sizeof(float));
    }
    LF_INLINE static void Store(Half* to, Vector v, size_t n) {
      StoreBytes<16>(to, _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT), n * sizeof(Half));
    }
    // Ties go to even. The carry could make an infinity or a zero of a NaN.
    LF_INLINE static void Store(Bfloat* to, Vector v, size_t n) {
      const __m256i bits = _mm256_castps_si256(v);
      const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
      const __m256i sum = _mm256_add_epi32(_mm256_add_epi32(bits, odd), _mm256_set1_epi32(0x7FFF));
      const __m256i words =
          _mm256_blendv_epi8(_mm256_srli_epi32(sum, 16), _mm256_set1_epi32(0x7FC0),
                             _mm256_castps_si256(_mm256_cmp_ps(v, v, _CMP_UNORD_Q)));
      StoreBytes<16>(
          to, _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)),
          n * sizeof(Bfloat));
    }
  };

  // Products come from vpmaddwd, so an operand is a pair of 16-bit integers to a lane.
  struct Ints {
    using Lane = int32_t;
    using Vector = __m256i;
    static constexpr size_t kLanes = 8;
    static constexpr size_t kGroup = 2;

    static Vector Splat(int32_t lane) { return _mm256_set1_epi32(lane); }
    static int32_t Factor(int32_t lane) { return lane & 0xFFFF; }
    static Vector Min(Vector a, Vector b) { return _mm256_min_epi32(a, b); }
    static Vector Max(Vector a, Vector b) { return _mm256_max_epi32(a, b); }
    static Vector Add(Vector a, Vector b) { return _mm256_add_epi32(a, b); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) {
      return Add(sum, _mm256_madd_epi16(a, b));
    }
    static Vector SubtractFromGroups(Vector v, int32_t zero_point) {
      return _mm256_sub_epi16(v, _mm256_set1_epi16(static_cast<int16_t>(zero_point)));
    }
    static Vector Even(Vector low, Vector high) {
      return _mm256_castps_si256(Floats::Even(_mm256_castsi256_ps(low), _mm256_castsi256_ps(high)));
    }

    LF_INLINE static Vector Load(const uint8_t* from, size_t n) {
      return _mm256_cvtepu8_epi32(LoadBytes<8>(from, n));
    }
    LF_INLINE static Vector Load(const int8_t* from, size_t n) {
      return _mm256_cvtepi8_epi32(LoadBytes<8>(from, n));
    }
    LF_INLINE static Vector LoadGroups(const uint8_t* from, size_t n) {
      return _mm256_cvtepu8_epi16(LoadBytes<16>(from, n));
    }
    LF_INLINE static Vector LoadGroups(const int8_t* from, size_t n) {
      return _mm256_cvtepi8_epi16(LoadBytes<16>(from, n));
    }
    // The lanes are clamped already, so their low bytes are the elements of either sign.
    LF_INLINE static void Store(void* to, Vector v, size_t n) {
      const Vector low_bytes = _mm256_shuffle_epi8(v, _mm256_set1_epi32(0x0C080400));
      StoreBytes<8>(to,
                    _mm_unpacklo_epi32(_mm256_castsi256_si128(low_bytes),
                                       _mm256_extracti128_si256(low_bytes, 1)),
                    n);
    }

    static __m256 Scale(Vector v, __m256 multipliers) {
      return _mm256_mul_ps(_mm256_cvtepi32_ps(v), multipliers);
    }
    static Vector Round(__m256 v) { return _mm256_cvtps_epi32(v); }

    static Vector ShiftLeft(Vector v, int bits) { return _mm256_slli_epi32(v, bits); }

    // Bits 31 to 62 of each rounded product move to the half of 64 bits that its lane came from.
    static Vector MulQ31(Vector v, Vector multiplier) {
      const Vector half = _mm256_set1_epi64x(1 << 30);
      const Vector even = _mm256_add_epi64(_mm256_mul_epi32(v, multiplier), half);
      const Vector odd =
          _mm256_add_epi64(_mm256_mul_epi32(_mm256_srli_epi64(v, 32), multiplier), half);
      return _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_slli_epi64(odd, 1), 0xAA);
    }

    // Rounds the magnitude, which is unsigned and has room for the half.
    static Vector RoundingShiftRight(Vector v, int bits) {
      const Vector half = Splat(static_cast<int32_t>(uint32_t{1} << bits >> 1));
      return _mm256_sign_epi32(_mm256_srli_epi32(Add(_mm256_abs_epi32(v), half), bits), v);
    }
  };

  template <typename T>
  struct Bytes {
    using Lane = T;
    using Vector = __m256i;
    static constexpr size_t kLanes = 32;

    static Vector Splat(T lane) { return _mm256_set1_epi8(static_cast<char>(lane)); }
    static Vector Min(Vector a, Vector b) {
      return std::is_signed_v<T> ? _mm256_min_epi8(a, b) : _mm256_min_epu8(a, b);
    }
    static Vector Max(Vector a, Vector b) {
      return std::is_signed_v<T> ? _mm256_max_epi8(a, b) : _mm256_max_epu8(a, b);
    }

    // From 16 bytes up, a partial vector is the first 16 and the last 16, which overlap.
    LF_INLINE static Vector Load(const T* from, size_t n) {
      if (n == kLanes) return Read<Vector>(from);
      if (n >= 16) return _mm256_set_m128i(Read<__m128i>(from + n - 16), Read<__m128i>(from));
      return _mm256_zextsi128_si256(LoadUnder16(from, n));
    }
    LF_INLINE static void Store(T* to, Vector v, size_t n) {
      if (n == kLanes) return Write(to, v);
      if (n < 16) return StoreUnder16(to, _mm256_castsi256_si128(v), n);
      Write(to, _mm256_castsi256_si128(v));
      Write(to + n - 16, _mm256_extracti128_si256(v, 1));
    }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_AVX2_LANES_H_
