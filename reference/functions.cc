#include "reference/functions.h"

#include <algorithm>
#include <numbers>

#include "reference/elementary.h"

namespace lanefuzz::reference {
namespace {

double Sigmoid(double x) { return 1 / (1 + Exp(-x)); }
double HardSigmoid(double x) { return std::clamp((x + 3) / 6, 0.0, 1.0); }
double Softplus(double x) { return std::max(x, 0.0) + Log1p(Exp(-std::abs(x))); }

// x times a share that goes to 0 faster than x goes to minus infinity.
double ShareOf(double x, double share) { return x == -HUGE_VAL && share < 1e-300 ? 0 : x * share; }

double Swish(double x, double slope) { return ShareOf(x, Sigmoid(slope * x)); }

// (1 + tanh(z)) / 2 is sigmoid(2z), which does not cancel.
double GeluByTanh(double x) {
  constexpr double kRootOfTwoOverPi = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return ShareOf(x, Sigmoid(2 * kRootOfTwoOverPi * (x + 0.044715 * x * x * x)));
}

// Models store the two curvatures as they are before softplus.
Function::Result Xielu(double x, const Function::Parameters& p) {
  const double line = p.beta * x;
  if (x > 0) {
    const double curve = Softplus(p.gamma) * x * x;
    return {curve + line, curve + std::abs(line)};
  }
  const double bend = Expm1(std::min(x, p.epsilon)), part = Softplus(p.alpha);
  return {(bend - x) * (part + p.beta) + line,
          (std::abs(bend) - x) * (part + std::abs(p.beta)) + std::abs(line)};
}

// clang-format off
#define OF_X(...) \
  [](double x, [[maybe_unused]] const Function::Parameters& p) { return Function::Result{__VA_ARGS__}; }
constexpr Function kFunctions[] = {
    {"abs", OF_X(std::abs(x)), Function::kExact},
    {"negate", OF_X(-x), Function::kExact},
    {"sign", OF_X(x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0), Function::kExact},
    {"step", OF_X(x > 0 ? 1.0 : 0.0), Function::kExact},
    {"relu", OF_X(std::max(x, 0.0)), Function::kExact},
    {"leaky_relu", OF_X(x < 0 ? p.alpha * x : x), Function::kExact, "alpha"},
    {"clamp", OF_X(x), Function::kExact, "output_min output_max"},
    {"scale", OF_X(p.alpha * x + p.beta, std::abs(p.alpha * x) + std::abs(p.beta)), 0, "alpha beta", 1},
    {"square", OF_X(x * x), Function::kExact},
    {"floor", OF_X(std::floor(x)), Function::kExact},
    {"ceil", OF_X(std::ceil(x)), Function::kExact},
    {"trunc", OF_X(std::trunc(x)), Function::kExact},
    {"round", OF_X(std::round(x)), Function::kExact | Function::kHasTies},
    {"sin", OF_X(Sine(x)), Function::kPeriodic},
    {"cos", OF_X(Cosine(x)), Function::kPeriodic},
    {"sqrt", OF_X(std::sqrt(x)), Function::kPositive},
    {"rsqrt", OF_X(1 / std::sqrt(x)), Function::kPositive},
    {"cbrt", OF_X(std::copysign(Exp(Log(std::abs(x)) / 3), x))},
    {"exp", OF_X(Exp(x))},
    {"expm1", OF_X(Expm1(x))},
    {"log", OF_X(Log(x)), Function::kPositive},
    {"tanh", OF_X(Tanh(x))},
    {"sigmoid", OF_X(Sigmoid(x))},
    {"hardsigmoid", OF_X(HardSigmoid(x))},
    {"hardswish", OF_X(ShareOf(x, HardSigmoid(x)))},
    {"elu", OF_X(x < 0 ? p.alpha * Expm1(x) : x), 0, "alpha"},
    {"softplus", OF_X(Softplus(x))},
    {"silu", OF_X(Swish(x, 1))},
    {"gelu", OF_X(ShareOf(x, Erfc(-x / std::numbers::sqrt2) / 2))},
    {"gelu_tanh", OF_X(GeluByTanh(x))},
    {"gelu_quick", OF_X(Swish(x, 1.702))},
    {"xielu", Xielu, 0, "alpha beta gamma epsilon", 1},
    {"swiglu_oai", OF_X(Swish(std::min(x, p.limit), p.alpha)), Function::kCutAtLimit, "alpha limit", 0,
     [](double g, const Function::Parameters& p) { return std::clamp(g, -p.limit, p.limit) + 1; }},
    {"swiglu_clamp", OF_X(Swish(std::min(x, p.limit), 1)), Function::kCutAtLimit, "limit", 0,
     [](double g, const Function::Parameters& p) { return std::clamp(g, -p.limit, p.limit); }},
};
#undef OF_X
// clang-format on

}  // namespace

std::span<const Function> Functions() { return kFunctions; }

}  // namespace lanefuzz::reference
