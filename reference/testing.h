// What the tests of the references share.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <list>
#include <utility>
#include <vector>

#include "reference/operands.h"

namespace lanefuzz::reference {

using Values = std::vector<double>;

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Operands that own their values, with neutral parameters and a contract.
class Problem : public Operands {
 public:
  explicit Problem(const Reference& reference, lf_type type = LF_TYPE_F32) : reference_(reference) {
    params.type = type;
    params.kernel = params.stride = params.dilation = {1, 1};
    params.groups = params.depth_multiplier = 1;
    const bool is_signed = type == LF_TYPE_QS8 || type == LF_TYPE_QC8 || type == LF_TYPE_S8;
    const bool is_unsigned = type == LF_TYPE_QU8 || type == LF_TYPE_U8;
    params.output_min = is_signed ? -128 : is_unsigned ? 0 : -kInf;
    params.output_max = is_signed ? 127 : is_unsigned ? 255 : kInf;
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
    std::vector<Allowed> allowed;
    reference_.evaluate(*this, exact);
    reference_.allow(*this, exact, contract, allowed);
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

  lf_contract contract{};
  Exact exact;

 private:
  const Reference& reference_;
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
