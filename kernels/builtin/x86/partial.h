// Loads and stores of the first bytes of a 128-bit register, which touch no byte beyond them.
#ifndef LANEFUZZ_KERNELS_BUILTIN_X86_PARTIAL_H_
#define LANEFUZZ_KERNELS_BUILTIN_X86_PARTIAL_H_

#include <smmintrin.h>

#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

// Fewer than 8 bytes, taken from the end backwards.
inline uint64_t LoadUnder8(const void* from, size_t n) {
  uint64_t bits = 0;
  if (n & 1) bits = Read<uint8_t>(At(from, n - 1));
  if (n & 2) bits = bits << 16 | Read<uint16_t>(At(from, n & 4));
  if (n & 4) bits = bits << 32 | Read<uint32_t>(from);
  return bits;
}

inline __m128i LoadUnder16(const void* from, size_t n) {
  if (n & 8) return _mm_set_epi64x(LoadUnder8(At(from, 8), n - 8), Read<int64_t>(from));
  return _mm_cvtsi64_si128(LoadUnder8(from, n));
}

inline void StoreUnder16(void* to, __m128i v, size_t n) {
  if (n & 8) {
    _mm_storeu_si64(to, v);
    v = _mm_unpackhi_epi64(v, v);
  }
  if (n & 4) {
    _mm_storeu_si32(At(to, n & 8), v);
    v = _mm_srli_epi64(v, 32);
  }
  if (n & 2) {
    _mm_storeu_si16(At(to, n & 12), v);
    v = _mm_srli_epi32(v, 16);
  }
  if (n & 1) Write(At(to, n - 1), static_cast<uint8_t>(_mm_cvtsi128_si32(v)));
}

// Up to kFull bytes, where a full 4, 8 or 16 take one instruction. The other bytes are zero.
template <size_t kFull>
LF_INLINE __m128i LoadBytes(const void* from, size_t n) {
  if (n != kFull) [[unlikely]] {
    return LoadUnder16(from, n);
  }
  if constexpr (kFull == 4) return _mm_loadu_si32(from);
  if constexpr (kFull == 8) return _mm_loadu_si64(from);
  if constexpr (kFull == 16) return Read<__m128i>(from);
}

template <size_t kFull>
LF_INLINE void StoreBytes(void* to, __m128i v, size_t n) {
  if (n != kFull) [[unlikely]] {
    return StoreUnder16(to, v, n);
  }
  if constexpr (kFull == 4) _mm_storeu_si32(to, v);
  if constexpr (kFull == 8) _mm_storeu_si64(to, v);
  if constexpr (kFull == 16) Write(to, v);
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_X86_PARTIAL_H_
