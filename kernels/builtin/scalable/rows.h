// add, unary, reduce and softmax, on rows of f32; and the table of all of an ISA's kernels.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALABLE_ROWS_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALABLE_ROWS_H_

#include "kernels/builtin/loops/row.h"
#include "kernels/builtin/scalable.h"
#include "kernels/builtin/scalable/products.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa>
class Rows {
  using F = typename Isa::Floats;
  using V = typename F::Vector;
  using Params = drivers::UnaryParams;

  template <bool kBroadcast>
  static void Add(size_t count, const void* first, const void* second, void* output,
                  const lf_numerics* q) {
    const float only = Read<float>(second);
    Isa::ForEach(count, [&](size_t i, size_t n) LF_LAMBDA {
      const V b = kBroadcast ? F::Splat(only) : F::Load(At<float>(second, 0) + i, n);
      const V sum = F::Add(F::Load(At<float>(first, 0) + i, n), b);
      F::Store(At<float>(output, 0) + i, F::Clamp(sum, q->output_min, q->output_max), n);
    });
  }

  template <typename Function>
  static constexpr drivers::UnaryRow Map(const char* name, Function /*f*/) {
    return {name, [](size_t count, const float* x, float* y, const Params* p) {
              Isa::ForEach(count, [=](size_t i, size_t n) LF_LAMBDA {
                F::Store(y + i, Function()(F::Load(x + i, n), F::Splat(0), *p), n);
              });
            }};
  }

  // clang-format off
#define OF_X(...) [](V x, [[maybe_unused]] V zero, [[maybe_unused]] const Params& p) -> V { return __VA_ARGS__; }
  static constexpr drivers::UnaryRow kFunctions[] = {
      Map("abs", OF_X(F::Max(F::Negate(x), x))),
      Map("negate", OF_X(F::Negate(x))),
      Map("sign", OF_X(F::IfLess(zero, x, F::Splat(1), F::IfLess(x, zero, F::Splat(-1), x)))),
      Map("step", OF_X(F::IfLess(zero, x, F::Splat(1), F::Max(zero, x)))),
      Map("relu", OF_X(F::Max(zero, x))),
      Map("leaky_relu", OF_X(F::IfLess(x, zero, F::Scale(x, F::Splat(p.alpha)), x))),
      Map("clamp", OF_X(F::Clamp(x, p.min, p.max))),
      Map("scale", OF_X(F::MulAdd(x, F::Splat(p.alpha), F::Splat(p.beta)))),
      Map("square", OF_X(F::Scale(x, x))),
  };
#undef OF_X
  // clang-format on

  // Each lane combines its elements of `row(i, n)`. A partial vector leaves the other lanes alone.
  template <auto kCombine>
  LF_INLINE static V Fold(size_t count, float start, const auto& row) {
    V lanes = F::Splat(start);
    Isa::ForEach(count, [&](size_t i, size_t n)
                            LF_LAMBDA { lanes = F::Merge(kCombine(row(i, n), lanes), n, lanes); });
    return lanes;
  }

  // The identity is 0, or the infinity of kSide's sign.
  template <auto kCombine, auto kJoinLanes, int kSide>
  struct Reduction {
    static constexpr float kIdentity = kSide == 0 ? 0 : kSide * kInfinity;

    static void Each(size_t count, const float* x, float* totals) {
      Isa::ForEach(count, [=](size_t i, size_t n) LF_LAMBDA {
        F::Store(totals + i, kCombine(F::Load(x + i, n), F::Load(totals + i, n)), n);
      });
    }
    static void Across(size_t count, const float* x, float* total) {
      const float joined = kJoinLanes(Fold<kCombine>(
          count, kIdentity, [=](size_t i, size_t n) LF_LAMBDA { return F::Load(x + i, n); }));
      Each(1, &joined, total);
    }
    static constexpr drivers::ReduceRows kRows = {kIdentity, Across, Each};
  };

  static void Softmax(size_t channels, const void* input, void* output, const lf_numerics* q) {
    const auto load = [=](size_t i, size_t n)
                          LF_LAMBDA { return F::Load(At<float>(input, 0) + i, n); };
    const float max = F::Greatest(Fold<F::Max>(channels, -kInfinity, load));
    const auto exponential = [=](size_t i, size_t n)
                                 LF_LAMBDA { return Exp<Isa>(F::Add(load(i, n), F::Splat(-max))); };
    const float reciprocal = 1 / F::Sum(Fold<F::Add>(channels, 0, exponential));
    Isa::ForEach(channels, [=](size_t i, size_t n) LF_LAMBDA {
      const V share = F::Scale(exponential(i, n), F::Splat(reciprocal));
      F::Store(At<float>(output, 0) + i, F::Clamp(share, q->output_min, q->output_max), n);
    });
  }

 public:
  static constexpr ScalableKernels kAll = {
      .registers = Isa::kRegisters,
      .gemm = {Products<Isa, float>::kGemm, Products<Isa, int8_t>::kGemm},
      .depthwise = {Products<Isa, float>::kDepthwise, Products<Isa, int8_t>::kDepthwise},
      .q4_0 = {.run = DotQ4_0<Isa>},
      .add = {.run = Add<false>, .run_broadcast = Add<true>},
      .unary = {.rows = kFunctions},
      .reduce = {.sum = Reduction<F::Add, F::Sum, 0>::kRows,
                 .max = Reduction<F::Max, F::Greatest, -1>::kRows,
                 .min = Reduction<F::Min, F::Least, 1>::kRows},
      .softmax = {.run = Softmax}};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALABLE_ROWS_H_
