// What the tests of the references share.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <list>
#include <utility>
#include <vector>

#include "reference/operators.h"

namespace lanefuzz::reference {

using Values = std::vector<double>;

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline float RoundToHalf(float x) { return kF16.Nearest(x); }

// Operands that own their values, with neutral parameters and a contract.
class Problem {
 public:
  explicit Problem(Reference reference, lf_type type = LF_TYPE_F32)
      : reference_(std::move(reference)) {
    const Format* const formats[] = {&kF32, &kF16, &kQu8, &kQs8, &kQs8, &kU8, &kS8, &kBf16};
    format_ = formats[type];
    params.type = type;
    params.kernel = params.stride = params.dilation = {1, 1};
    params.groups = params.depth_multiplier = 1;
    params.output_min = format_->Nearest(-kInf);
    params.output_max = format_->Nearest(kInf);
  }

  void Set(Operand& operand, const Shape& shape, Values values) {
    operand.shape = shape;
    operand.values = storage_.emplace_back(std::move(values));
  }

  // Makes this a fully connected layer with one output.
  void SetDot(const Values& x, const Values& w) {
    Set(input, MakeShape(1, 1, 1, x.size()), x);
    Set(weights, MakeShape(1, w.size()), w);
    output.shape = MakeShape(1, 1, 1, 1);
  }

  std::vector<Allowed> Allow() {
    Operands operands{params};
    for (const Operand& operand : weights.shape.rank > 0 ? std::vector{input, weights, bias, output}
                                  : input2.shape.rank > 0 ? std::vector{input, input2, output}
                                                          : std::vector{input, output}) {
      operands.first_output = operands.count;
      (operands.all[operands.count++] = operand).format = format_;
    }
    reference_.evaluate(operands, exact);
    std::vector<Allowed> allowed(exact.value.size());
    reference_.allow(operands, exact, contract, allowed);
    return allowed;
  }

  // The one value that each output may take, or NaN where there is not exactly one.
  Values Only() {
    Values values;
    for (const Allowed& allowed : Allow()) {
      const bool single = allowed.low == allowed.high && !(allowed.flags & Allowed::kNan);
      values.push_back(single ? allowed.low : kNan);
    }
    return values;
  }

  lf_params params{};
  Operand input, input2, weights, bias, output;
  lf_contract contract{};
  Exact exact;

 private:
  Reference reference_;
  const Format* format_;
  std::list<Values> storage_;
};

inline bool Inside(double x, const Allowed& allowed) {
  return std::isnan(x) ? allowed.flags & Allowed::kNan : allowed.low <= x && x <= allowed.high;
}

class Random {
 public:
  double Real(double low, double high) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return low + (high - low) * 0x1p-53 * (state_ >> 11);
  }

  int Integer(int low, int high) { return std::floor(Real(low, high + 1.0)); }

  // A full mantissa, and an exponent in this range.
  float Scale(int low, int high) {
    const double mantissa = Real(1, 2);
    return std::ldexp(mantissa, Integer(low, high));
  }

 private:
  uint64_t state_ = 1;
};

}  // namespace lanefuzz::reference
