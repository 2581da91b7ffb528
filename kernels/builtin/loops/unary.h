// The functions of `unary`, on rows of f32.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_UNARY_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_UNARY_H_

#include "kernels/builtin/loops/conversions.h"
#include "kernels/builtin/loops/elementary.h"

namespace lanefuzz::builtin {
namespace {

template <typename Reals>
class UnaryLoop {
  using M = Elementary<Reals>;
  using V = typename Reals::Vector;
  using Params = drivers::UnaryParams;

  static V HardSigmoid(V x) { return M::Clamp((x + 3) * (1 / 6.0F), 0, 1); }
  // Minus infinity times a share of 0 is to be 0.
  static V ShareOf(V x, V share) { return share == 0 ? share : x * share; }
  static V Swish(V x, float slope) { return ShareOf(x, M::Sigmoid(x * slope)); }
  static V Below(V x, float limit) { return Reals::Min(M::Splat(limit), x); }

  static V Xielu(V x, const Params& p) {
    const V curvature = M::Softplus(x > 0 ? M::Splat(p.gamma) : M::Splat(p.alpha));
    const V bent = (M::Expm1(Below(x, p.epsilon)) - x) * (curvature + p.beta);
    return (x > 0 ? curvature * x * x : bent) + x * p.beta;
  }

  template <typename Function, bool kMultiplies>
  static void Map(size_t count, const float* x, float* y, const Params* params) {
    const Params p = *params;
    ForEachVector<Reals::kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
      const V result = Function()(Reals::Load(x + i, n), p);
      Reals::Store(y + i, kMultiplies ? result * Reals::Load(y + i, n) : result, n);
    });
  }

  struct Plain {
    V operator()(V x, const Params& /*p*/) const { return x; }
  };

  template <typename Function, typename Gate = Plain>
  static constexpr drivers::UnaryRow Row(const char* name, Function /*f*/, Gate /*gate*/ = {}) {
    return {name, Map<Function, false>, Map<Gate, true>};
  }

 public:
  // clang-format off
#define OF_X(...) [](V x, [[maybe_unused]] const Params& p) -> V { return __VA_ARGS__; }
  static constexpr drivers::UnaryRow kRows[] = {
      Row("abs", OF_X(M::Abs(x))),
      Row("negate", OF_X(-x)),
      Row("sign", OF_X(x > 0 ? M::Splat(1) : x < 0 ? M::Splat(-1) : x)),
      Row("step", OF_X(x > 0 ? M::Splat(1) : Reals::Max(M::Splat(0), x))),
      Row("relu", OF_X(Reals::Max(M::Splat(0), x))),
      Row("leaky_relu", OF_X(x < 0 ? x * p.alpha : x)),
      Row("clamp", OF_X(M::Clamp(x, p.min, p.max))),
      Row("scale", OF_X(Reals::MulAdd(x, M::Splat(p.alpha), M::Splat(p.beta)))),
      Row("square", OF_X(x * x)),
      Row("floor", OF_X(__builtin_elementwise_floor(x))),
      Row("ceil", OF_X(__builtin_elementwise_ceil(x))),
      Row("trunc", OF_X(__builtin_elementwise_trunc(x))),
      Row("round", OF_X(__builtin_elementwise_roundeven(x))),
      Row("sin", OF_X(M::Sine(x, 0))),
      Row("cos", OF_X(M::Sine(x, 0.5F))),
      Row("sqrt", OF_X(Reals::Sqrt(x))),
      Row("rsqrt", OF_X(1 / Reals::Sqrt(x))),
      Row("cbrt", OF_X(M::Cbrt(x))),
      Row("exp", OF_X(M::Exp(x))),
      Row("expm1", OF_X(M::Expm1(x))),
      Row("log", OF_X(M::Log(x))),
      Row("tanh", OF_X(M::Tanh(x))),
      Row("sigmoid", OF_X(M::Sigmoid(x))),
      Row("hardsigmoid", OF_X(HardSigmoid(x))),
      Row("hardswish", OF_X(ShareOf(x, HardSigmoid(x)))),
      Row("elu", OF_X(x < 0 ? M::Expm1(x) * p.alpha : x)),
      Row("softplus", OF_X(M::Softplus(x))),
      Row("silu", OF_X(Swish(x, 1))),
      Row("gelu", OF_X(ShareOf(x, M::NormalShare(x)))),
      Row("gelu_tanh", OF_X(ShareOf(x, M::Sigmoid(x * (x * x * 0.07135482F + 1.5957692F))))),
      Row("gelu_quick", OF_X(Swish(x, 1.702F))),
      Row("xielu", OF_X(Xielu(x, p))),
      Row("swiglu_oai", OF_X(Swish(Below(x, p.limit), p.alpha)),
          OF_X(M::Clamp(x, -p.limit, p.limit) + 1)),
      Row("swiglu_clamp", OF_X(Swish(Below(x, p.limit), 1)), OF_X(M::Clamp(x, -p.limit, p.limit))),
  };
#undef OF_X
  // clang-format on
};

template <typename Reals, typename T>
constexpr drivers::UnaryMicrokernels kUnaryRows = {Reals::kLanes, kConversions<Reals, T>,
                                                   UnaryLoop<Reals>::kRows};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_UNARY_H_
