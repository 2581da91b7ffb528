// What the loops over a whole row of floats share.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROW_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROW_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

constexpr float kInfinity = __builtin_inff();

// Row `index` of a tensor, counting in row-major order over all its axes but the last.
template <typename T>
T* RowOf(const lf_tensor& tensor, size_t index) {
  size_t offset = 0;
  for (size_t axis = tensor.rank - 1; axis-- > 0; index /= tensor.shape[axis]) {
    offset += index % tensor.shape[axis] * tensor.stride[axis];
  }
  return At<T>(tensor.data, offset);
}

inline size_t CountRows(const lf_tensor& tensor) {
  size_t rows = 1;
  for (size_t axis = 0; axis + 1 < tensor.rank; ++axis) rows *= tensor.shape[axis];
  return rows;
}

// For x <= 0, as 2^n * exp(r) with |r| <= ln(2) / 2, where Taylor's series is within 2^-27 after
// eight terms. At the cut-off n is -127, which as an exponent field is the number 0.
template <typename Isa, typename Reals>
LF_INLINE Reals Exp(Reals x) {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  constexpr float kCutoff = -88, kLog2E = 1.442695F;
  constexpr float kLn2High = 0.693359375F;  // few enough bits for its product with n to be exact
  constexpr float kLn2Low = -2.1219444e-4F;
  x = Floats::Max(Floats::Splat(kCutoff), x);
  const auto n = Ints::Round(Floats::Scale(x, Floats::Splat(kLog2E)));
  const Reals minus_n = Ints::Scale(n, Floats::Splat(-1));
  const Reals r = Floats::MulAdd(minus_n, Floats::Splat(kLn2Low),
                                 Floats::MulAdd(minus_n, Floats::Splat(kLn2High), x));
  Reals series = Floats::Splat(0);
  float factorial = 5040;
#pragma unroll
  for (int k = 7; k > 0; factorial /= k--) {
    series = Floats::MulAdd(series, r, Floats::Splat(1 / factorial));
  }
  series = Floats::MulAdd(series, r, Floats::Splat(1));
  const auto power = Ints::ShiftLeft(Ints::Add(n, Ints::Splat(127)), 23);
  if constexpr (requires { Ints::AsFloats(power); }) {  // a scalable vector has no size to copy
    return Floats::Scale(series, Ints::AsFloats(power));
  } else {
    return Floats::Scale(series, Read<Reals>(&power));
  }
}

// Combines the lanes of `row(i, n)` over the whole row. Spare lanes count as `identity`.
template <typename Isa, auto kCombine, typename Row>
LF_INLINE float Reduce(size_t channels, float identity, Row row) {
  using Floats = typename Isa::Floats;
  using Reals = typename Floats::Vector;
  constexpr size_t kLanes = Floats::kLanes;
  Reals partial = Floats::Splat(identity);
  ForEachVector<kLanes>(channels, [&](size_t i, size_t n) LF_LAMBDA {
    partial = kCombine(Floats::Fill(row(i, n), n, identity), partial);
  });
  Reals total = partial;
  for (size_t lane = 1; lane < kLanes; ++lane) {
    total = kCombine(Floats::Splat(Read<float>(At(&partial, lane * sizeof(float)))), total);
  }
  return Read<float>(&total);
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_ROW_H_
