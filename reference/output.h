// The last step of every operator: rounding to the output's type, and the clamp. Both are
// monotone, so they map the ends of an interval to the ends of its image.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/operands.h"
#include "reference/rounding.h"

namespace lanefuzz::reference {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

class Clamp {
 public:
  explicit Clamp(const lf_params& params) : min_(params.output_min), max_(params.output_max) {}

  Allowed operator()(float low, float high, float exact) const {
    const uint8_t flags = low > max_ || high < min_ ? Allowed::kClamped : 0;
    return {std::min(std::max(low, min_), max_), std::min(std::max(high, min_), max_), exact,
            flags};
  }

  Allowed Anything(float exact) const { return {min_, max_, exact, Allowed::kUnchecked}; }

  bool Absent() const { return min_ == -kInfinity && max_ == kInfinity; }

 private:
  float min_, max_;
};

class FloatOutput {
 public:
  FloatOutput(const lf_params& params, const lf_contract& contract)
      : clamp_(params),
        half_(params.type == LF_TYPE_F16),
        flush_limit_(contract.flushes_denormals ? FormatOf(params.type).min_normal : 0) {
    // A kernel may leave out a clamp that has no bounds, and then NaN passes whatever it promises.
    if (contract.nan != LF_NAN_IGNORE || clamp_.Absent()) nan_flags_ |= Allowed::kNan;
    if (contract.nan != LF_NAN_PROPAGATE) nan_flags_ |= Allowed::kClampBound;
  }

  // For a result that is within `error` of `value`, which may be infinite but not NaN.
  Allowed Near(double value, double error) const {
    Allowed allowed = clamp_(Round(value - error), Round(value + error), value);
    if (std::abs(allowed.low) <= flush_limit_) allowed.low = std::min(allowed.low, 0.0f);
    if (std::abs(allowed.high) <= flush_limit_) allowed.high = std::max(allowed.high, 0.0f);
    if (error == 0 && IsTie(value)) allowed.flags |= Allowed::kTie;
    return allowed;
  }

  Allowed Nan() const {
    return {kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN(), nan_flags_};
  }

  Allowed OrNan(Allowed allowed) const {
    allowed.flags |= nan_flags_;
    return allowed;
  }

  Allowed Anything(double value) const {
    const Allowed all = Near(0, kInfinity);
    return OrNan({all.low, all.high, static_cast<float>(value), Allowed::kUnchecked});
  }

 private:
  // Rounding twice is sound: the kernel's own result is an f32 before it is a half.
  float Round(double x) const {
    const float single = static_cast<float>(x);
    return half_ ? RoundToHalf(single) : single;
  }

  bool IsTie(double value) const {
    const double nearest = Round(value);
    const double mirror = 2 * value - nearest;
    return nearest != value && std::isfinite(nearest) && Round(mirror) == mirror;
  }

  Clamp clamp_;
  bool half_;
  float flush_limit_;
  uint8_t nan_flags_ = 0;
};

// Values and errors are in output steps, and leave out the zero point.
class QuantizedOutput {
 public:
  QuantizedOutput(const Operands& operands, const lf_contract& contract)
      : clamp_(operands.params),
        zero_point_(operands.output.zero_point),
        extra_error_(contract.extra_error),
        whole_extra_error_(std::floor(contract.extra_error)) {}

  // For a result that is within `error` of `value` before it is rounded, with ties either way.
  Allowed Near(double value, double error) const {
    constexpr double kPastTies = 0x1p-36;
    error += extra_error_ + kPastTies;
    return Between(RoundToInteger(value - error), RoundToInteger(value + error), value);
  }

  Allowed Exactly(double rounded, double value) const {
    return Between(rounded - whole_extra_error_, rounded + whole_extra_error_, value);
  }

  Allowed Anything(double value) const { return clamp_.Anything(value + zero_point_); }

  // The error of reaching `value` through this many roundings to f32, and of adding the zero
  // point while still in f32.
  double SingleError(double value, int roundings) const {
    constexpr double kCompounded = kSingle.roundoff * (1 + 0x1p-20);
    return kCompounded * (roundings * std::abs(value) + std::abs(value + zero_point_));
  }

 private:
  Allowed Between(double low, double high, double value) const {
    Allowed allowed = clamp_(low + zero_point_, high + zero_point_, value + zero_point_);
    const bool tie = DistanceToInteger(value) == 0.5;
    allowed.flags |= tie && allowed.flags == 0 ? Allowed::kTie : 0;
    return allowed;
  }

  Clamp clamp_;
  double zero_point_, extra_error_, whole_extra_error_;
};

}  // namespace lanefuzz::reference
