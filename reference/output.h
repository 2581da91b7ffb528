// The last step of every operator: rounding to the output's format, and the clamp. Both are
// monotone, so they map the ends of an interval to the ends of its image.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "reference/operands.h"
#include "reference/rounding.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Before its last rounding, a kernel's result is within `error` of `center`. For a quantized type
// all three are in output steps, and leave out the zero point.
struct Estimate {
  double exact, error;
  double center = exact;
};

class Output {
 public:
  Output(const Operands& operands, const lf_contract& contract)
      : Output(operands.output(), operands.params.output_min, operands.params.output_max,
               contract) {}
  Output(const Operand& output, double min, double max, const lf_contract& contract);

  // Sets every `step`th element i, from `first`, to what estimate(i) allows. A value may be
  // infinite; for one that is NaN the element is left for the caller to overwrite.
  template <typename Function>
  void Fill(std::span<Allowed> allowed, Function estimate, size_t first = 0,
            size_t step = 1) const {
    Vectorized([=, this] {
      Block block;
      const size_t total =
          step == 1 ? allowed.size() - first : (allowed.size() - first + step - 1) / step;
      for (size_t done = 0; done < total; done += Block::kSize) {
        const size_t count = std::min(Block::kSize, total - done), begin = first + done * step;
        for (size_t j = 0; j < count; ++j) block.Set(j, estimate(begin + j * step));
        Finish(block, count, &allowed[begin], step);
      }
    });
  }

  Allowed Near(double value, double error) const;
  Allowed Anything(double value) const;
  Allowed Nan() const;

  Allowed OrNan(Allowed allowed) const {
    allowed.flags |= nan_flags_;
    return allowed;
  }

  // For a quantized type: a result that is rounded from within `error` of `value`, ties either way.
  Estimate Within(double value, double error) const {
    constexpr double kPastTies = 0x1p-36;
    return {value, error + (extra_error_ + kPastTies)};
  }

  // For a quantized type: a result whose rounding is known.
  Estimate Exactly(double rounded, double value) const {
    return {value, whole_extra_error_, rounded};
  }

  // For a quantized type: the error of reaching `value` through this many roundings to f32, and of
  // adding the zero point while still in f32.
  double SingleError(double value, int roundings) const {
    constexpr double kCompounded = kSingle.roundoff * (1 + 0x1p-20);
    return kCompounded * (roundings * std::abs(value) + std::abs(value + zero_point_));
  }

 private:
  // Estimates by member, so that they are made and finished several at a time.
  struct Block {
    static constexpr size_t kSize = 256;
    double exact[kSize], error[kSize], center[kSize];

    void Set(size_t j, const Estimate& estimate) {
      exact[j] = estimate.exact;
      error[j] = estimate.error;
      center[j] = estimate.center;
    }
  };

  void Finish(Block& block, size_t count, Allowed* allowed, size_t step) const;
  template <size_t kLanes, typename Round>
  void FinishAs(Round round, const Block& block, size_t count, Allowed* allowed, size_t step) const;

  const Precision* precision_;  // null for integers
  double min_, max_;
  double flush_limit_ = 0;
  uint8_t nan_flags_ = 0;
  double zero_point_ = 0, extra_error_, whole_extra_error_;
};

// Has a reference allow its values, and adds what every operator gets from a contract's
// `truncates`.
void AllowUnder(const Reference& reference, const Operands& operands, const Exact& exact,
                const lf_contract& contract, std::span<Allowed> allowed);

}  // namespace lanefuzz::reference
