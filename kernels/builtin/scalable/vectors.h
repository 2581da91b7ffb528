// The loops in this folder are written once, for vectors whose length is known only as they run.
// Such a vector has no size, so it cannot be a member or an element of an array.
//
// An ISA has Lanes(), the number of 32-bit lanes, and two kinds of them: Floats and Ints. Each has
//   Vector, Splat(lane), Add(a, b), MulAdd(a, b, sum), Sum(v)
//   Load(elements, n)      1 to Lanes() elements, each widened; the other lanes hold anything
//   Store(elements, v, n)  the reverse. Neither touches memory beyond the n elements
//   Merge(fresh, n, old)   the first n lanes of one vector, and the rest of another
// Floats also has Scale(a, b), Greatest(v), and IfLess(a, b, then, otherwise). Ints also has
// Nibble(v, which), and what Exp in loops/row.h needs.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALABLE_VECTORS_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALABLE_VECTORS_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

// Adds what the loops make of an ISA's own operations.
template <typename Own>
struct Scalable : Own {
  struct Floats : Own::Floats {
    using Vector = typename Own::Floats::Vector;

    // Both give b if either is NaN.
    static Vector Min(Vector a, Vector b) { return Floats::IfLess(a, b, a, b); }
    static Vector Max(Vector a, Vector b) { return Floats::IfLess(b, a, a, b); }
    static Vector Negate(Vector v) { return Floats::Scale(v, Floats::Splat(-1)); }
    static float Least(Vector v) { return -Floats::Greatest(Negate(v)); }
    static Vector Clamp(Vector v, float min, float max) {
      return Min(Floats::Splat(max), Max(Floats::Splat(min), v));
    }
  };

  // Calls visit(first element, n) for each vector of a row.
  LF_INLINE static void ForEach(size_t count, const auto& visit) {
    for (size_t i = 0; i < count; i += Own::Lanes()) visit(i, Min(Own::Lanes(), count - i));
  }
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALABLE_VECTORS_H_
