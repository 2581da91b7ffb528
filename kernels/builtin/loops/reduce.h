// The sum, maximum and minimum of rows of f32. The last two pass over NaN.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_REDUCE_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_REDUCE_H_

#include "kernels/builtin/loops/conversions.h"

namespace lanefuzz::builtin {
namespace {

// The identity is 0, or the infinity of kSide's sign.
template <typename Floats, auto kCombine, int kSide>
class ReduceLoop {
  using Vector = typename Floats::Vector;

  static constexpr size_t kLanes = Floats::kLanes;
  static constexpr float kIdentity = kSide == 0 ? 0 : kSide * __builtin_inff();

  // Two vectors of partial results hide the latency of an operation.
  static void Across(size_t count, const float* x, float* total) {
    Vector even = Floats::Splat(kIdentity), odd = even;
    for (; count >= 2 * kLanes; count -= 2 * kLanes, x += 2 * kLanes) {
      even = kCombine(Floats::Load(x, kLanes), even);
      odd = kCombine(Floats::Load(x + kLanes, kLanes), odd);
    }
    ForEachVector<kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
      even = kCombine(Floats::Fill(Floats::Load(x + i, n), n, kIdentity), even);
    });
    const Vector lanes = kCombine(odd, even);
    Vector all = Floats::Splat(*total);
    for (size_t lane = 0; lane < kLanes; ++lane)
      all = kCombine(Floats::Splat(Read<float>(At(&lanes, lane * sizeof(float)))), all);
    *total = Read<float>(&all);
  }

  static void Each(size_t count, const float* x, float* totals) {
    ForEachVector<kLanes>(count, [=](size_t i, size_t n) LF_LAMBDA {
      Floats::Store(totals + i, kCombine(Floats::Load(x + i, n), Floats::Load(totals + i, n)), n);
    });
  }

 public:
  static constexpr drivers::ReduceRows kRows = {kIdentity, Across, Each};
};

template <typename Floats, typename T>
constexpr drivers::ReduceMicrokernels kReduceRows = {
    2 * Floats::kLanes, kConversions<Floats, T>, ReduceLoop<Floats, Floats::Add, 0>::kRows,
    ReduceLoop<Floats, Floats::Max, -1>::kRows, ReduceLoop<Floats, Floats::Min, 1>::kRows};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_REDUCE_H_
