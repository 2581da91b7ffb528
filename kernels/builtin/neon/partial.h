// Loads and stores of the first bytes of a NEON register, which touch no byte beyond them.
#ifndef LANEFUZZ_KERNELS_BUILTIN_NEON_PARTIAL_H_
#define LANEFUZZ_KERNELS_BUILTIN_NEON_PARTIAL_H_

#include <arm_neon.h>

#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

// Shifts `v` up, and puts the T at `from` in the bytes that this frees.
template <typename T>
LF_INLINE uint8x16_t Prepend(const void* from, uint8x16_t v) {
  const uint8x16_t piece =
      vreinterpretq_u8_u64(vdupq_n_u64(uint64_t{Read<T>(from)} << (64 - 8 * sizeof(T))));
  return vextq_u8(piece, v, 16 - sizeof(T));
}

// The reverse: writes the lowest T of `v`, and gives the rest.
template <typename T>
LF_INLINE uint8x16_t Emit(void* to, uint8x16_t v) {
  Write(to, static_cast<T>(vgetq_lane_u64(vreinterpretq_u64_u8(v), 0)));
  return vextq_u8(v, v, sizeof(T));
}

// Taken from the end backwards.
inline uint8x16_t LoadUnder16(const void* from, size_t n) {
  uint8x16_t v = vdupq_n_u8(0);
  if (n & 1) v = Prepend<uint8_t>(At(from, n - 1), v);
  if (n & 2) v = Prepend<uint16_t>(At(from, n & 12), v);
  if (n & 4) v = Prepend<uint32_t>(At(from, n & 8), v);
  if (n & 8) v = Prepend<uint64_t>(from, v);
  return v;
}

inline void StoreUnder16(void* to, uint8x16_t v, size_t n) {
  if (n & 8) v = Emit<uint64_t>(to, v);
  if (n & 4) v = Emit<uint32_t>(At(to, n & 8), v);
  if (n & 2) v = Emit<uint16_t>(At(to, n & 12), v);
  if (n & 1) Emit<uint8_t>(At(to, n - 1), v);
}

// Up to kFull bytes, as any 128-bit vector. A full 4, 8 or 16 take one instruction. The other bytes
// are zero.
template <typename Vector, size_t kFull = 16>
LF_INLINE Vector LoadBytes(const void* from, size_t n) {
  if (n != kFull) [[unlikely]] {
    return __builtin_bit_cast(Vector, LoadUnder16(from, n));
  }
  Vector v = {};
  std::memcpy(&v, from, kFull);
  return v;
}

template <size_t kFull = 16, typename Vector>
LF_INLINE void StoreBytes(void* to, Vector v, size_t n) {
  if (n != kFull) [[unlikely]] {
    return StoreUnder16(to, __builtin_bit_cast(uint8x16_t, v), n);
  }
  std::memcpy(to, &v, kFull);
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_NEON_PARTIAL_H_
