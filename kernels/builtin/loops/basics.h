// The loops in this folder are written once, over the lanes that an ISA's folder provides.
//
// Everything that they use has internal linkage, and none of it is a function of the standard
// library's templates: the linker keeps one copy of an inline function, and could give the AVX2
// one to a scalar caller.
//
// An ISA is a struct of up to three kinds of lanes: Floats, Ints (32-bit) and Bytes<T>. Each has
//   Lane, Vector, kLanes   the types, and the lanes to a vector
//   Splat(lane)
//   Load(elements, n)      1 to kLanes elements, each widened to a lane; the other lanes are zero
//   Store(elements, v, n)  the reverse. Neither touches memory beyond the n elements
//   Min(a, b), Max(a, b)   b if either is NaN
// Bytes may lay a partial vector out in any way, as long as Load and Store agree.
// Floats and Ints multiply. An instruction may sum kGroup products into each lane:
//   LoadGroups(elements, n)   1 to kLanes * kGroup elements, as operands of MulAdd
//   MulAdd(a, b, sum)
//   Factor(lane)              the operand b that multiplies what Load gave as a
//   Even(low, high)           the even lanes of two vectors
// Ints also has what formats.h needs to requantize. For avg_pool, add, mul and softmax, both have
//   Add(a, b)
//   Scale(v, multipliers)     the products, as Floats
// and Floats has
//   Fill(v, n, lane)          v with `lane` after its first n
//   SwapNeighbours(v)         lanes 2i and 2i + 1 change places; for rope, with several lanes
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_BASICS_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_BASICS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

// For code that must melt into its caller for a tile to stay in registers.
#define LF_INLINE [[gnu::always_inline]] inline
#define LF_LAMBDA __attribute__((always_inline))

namespace lanefuzz::builtin {
namespace {

using Half = uint16_t;
enum class Bfloat : uint16_t {};

constexpr size_t Min(size_t a, size_t b) { return a < b ? a : b; }
constexpr size_t DivideUp(size_t n, size_t d) { return (n + d - 1) / d; }

// Memory of any alignment.
template <typename T>
LF_INLINE T Read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
LF_INLINE void Write(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// The address `bytes` after `base`.
template <typename T = std::byte>
LF_INLINE const T* At(const void* base, size_t bytes) {
  return reinterpret_cast<const T*>(static_cast<const std::byte*>(base) + bytes);
}

template <typename T = std::byte>
LF_INLINE T* At(void* base, size_t bytes) {
  return reinterpret_cast<T*>(static_cast<std::byte*>(base) + bytes);
}

// Calls visit(first element, n) for whole vectors, then for a partial one if there is a remainder.
template <size_t kLanes, typename Visit>
LF_INLINE void ForEachVector(size_t count, Visit visit) {
  size_t i = 0;
#pragma nounroll
  for (; i + kLanes <= count; i += kLanes) visit(i, kLanes);
  if (kLanes > 1 && i < count) visit(i, count - i);
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_BASICS_H_
