#include "reference/output.h"

#include <cstring>
#include <type_traits>

namespace lanefuzz::reference {
namespace {

// Every output of every case passes through here, so this is written for four at a time.
constexpr size_t kLanes = 4;
using Floats = float __attribute__((ext_vector_type(kLanes)));
using Doubles = double __attribute__((ext_vector_type(kLanes)));
using Masks = int64_t __attribute__((ext_vector_type(kLanes)));
using Words = uint32_t __attribute__((ext_vector_type(kLanes)));

// They are always inlined, so it does not matter how a vector would be passed.
#pragma clang diagnostic ignored "-Wpsabi"
#define LF_LANES [[gnu::always_inline]] inline

LF_LANES Doubles Min(Doubles a, Doubles b) { return a < b ? a : b; }
LF_LANES Doubles Max(Doubles a, Doubles b) { return a > b ? a : b; }
LF_LANES Floats Narrow(Doubles x) { return __builtin_convertvector(x, Floats); }

struct ToInteger {
  LF_LANES Doubles operator()(Doubles x) const { return x + kIntegerCarrier - kIntegerCarrier; }
};

struct ToSingle {
  LF_LANES Doubles operator()(Doubles x) const {
    return __builtin_convertvector(Narrow(x), Doubles);
  }
};

// Rounding twice is sound: the kernel's own result is an f32 before it is anything narrower.
struct ToNarrower {
  double min_normal, max, carrier_of_one;

  LF_LANES Doubles operator()(Doubles wide) const {
    const Doubles x = ToSingle()(wide);
    const auto binade = __builtin_bit_cast(Doubles, __builtin_bit_cast(Masks, x) & 0x7ffL << 52);
    // The last place of `carrier` is that of the format in this binade, so adding it rounds.
    const Doubles carrier = Min(Max(binade, min_normal), 0x1p128) * carrier_of_one;
    const Doubles rounded = x + carrier - carrier;
    return Max(rounded, -rounded) > max ? rounded * HUGE_VAL : rounded;
  }
};

// A value lies halfway if the reflection in it of the nearest output is another output.
LF_LANES Masks IsTie(Doubles value, auto round) {
  const Doubles nearest = round(value), reflection = 2 * value - nearest;
  return (round(reflection) == reflection) & (reflection != nearest) &
         (Max(nearest, -nearest) < HUGE_VAL);
}

}  // namespace

Output::Output(const Operand& output, double min, double max, const lf_contract& contract)
    : precision_(output.format->precision),
      min_(min),
      max_(max),
      extra_error_(contract.extra_error),
      whole_extra_error_(std::floor(contract.extra_error)) {
  if (precision_ == nullptr) {
    zero_point_ = output.zero_point;
    return;
  }
  if (contract.flushes_denormals) flush_limit_ = precision_->min_normal;
  // A kernel may leave out a clamp that has no bounds, and then NaN passes whatever it promises.
  const bool no_clamp = min_ == -kInfinity && max_ == kInfinity;
  if (contract.nan != LF_NAN_IGNORE || no_clamp) nan_flags_ |= Allowed::kNan;
  if (contract.nan == LF_NAN_PROPAGATE) return;
  nan_flags_ |= Allowed::kClampBound;
  if (std::min(std::abs(min_), std::abs(max_)) < flush_limit_) nan_flags_ |= Allowed::kFlushedBound;
}

template <typename Round>
[[gnu::always_inline]] inline void Output::FinishAs(Round round, const Block& block, size_t count,
                                                    Allowed* allowed, size_t step) const {
  constexpr bool kIntegers = std::is_same_v<Round, ToInteger>;
  const Output self = *this;  // which the stores below cannot alias
  for (size_t j = 0; j < count; j += kLanes) {
    Doubles exact, error, center;
    std::memcpy(&exact, &block.exact[j], sizeof exact);
    std::memcpy(&error, &block.error[j], sizeof error);
    std::memcpy(&center, &block.center[j], sizeof center);
    Doubles low = round(center - error), high = round(center + error);
    // A float's tie matters only where nothing else is uncertain.
    Masks tie = kIntegers ? Masks(-1) : error == 0;
    if (__builtin_reduce_or(tie) != 0) tie &= IsTie(exact, round);
    if (kIntegers) low += self.zero_point_, high += self.zero_point_, exact += self.zero_point_;
    const Masks clamped = (low > self.max_) | (high < self.min_);
    const Words flags = __builtin_convertvector(
        (clamped & int{Allowed::kClamped}) | (~clamped & tie & int{Allowed::kTie}), Words);
    low = Min(self.max_, Max(self.min_, low));
    high = Min(self.max_, Max(self.min_, high));
    if (self.flush_limit_ > 0) {
      low = low > self.flush_limit_ ? low : Min(low, 0.0);
      high = high < -self.flush_limit_ ? high : Max(high, 0.0);
    }
    const Floats shown = Narrow(exact);
#pragma unroll
    for (size_t i = 0; i < kLanes; ++i) {
      if (j + i < count) allowed[(j + i) * step] = {low[i], high[i], shown[i], flags[i]};
    }
  }
}

void Output::Finish(Block& block, size_t count, Allowed* allowed, size_t step) const {
  for (size_t j = count; j % kLanes != 0; ++j) block.Set(j, {});
  Vectorized([&] {
    if (precision_ == nullptr) return FinishAs(ToInteger(), block, count, allowed, step);
    if (precision_ == &kSingle) return FinishAs(ToSingle(), block, count, allowed, step);
    FinishAs(ToNarrower{precision_->min_normal, precision_->max,
                        2 * kIntegerCarrier / precision_->exact_integers},
             block, count, allowed, step);
  });
}

Allowed Output::Near(double value, double error) const {
  Allowed allowed;
  Fill({&allowed, 1}, [&](size_t) { return Estimate{value, error}; });
  return allowed;
}

Allowed Output::Anything(double value) const {
  const Allowed all = Near(0, kInfinity);
  return OrNan({all.low, all.high, static_cast<float>(value + zero_point_), Allowed::kUnchecked});
}

Allowed Output::Nan() const {
  return {kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN(), nan_flags_};
}

void AllowUnder(const Reference& reference, const Operands& operands, const Exact& exact,
                const lf_contract& contract, std::span<Allowed> allowed) {
  reference.allow(operands, exact, contract, allowed);
  const Format& format = *operands.output().format;
  if (!contract.truncates || !format.is_float()) return;
  const Precision& p = *format.precision;
  const auto smaller = [&](double size) {
    return std::min(
        {format.Nearest(size * (1 - 1 / p.exact_integers)), size - p.min_denormal, p.max});
  };
  for (Allowed& a : allowed.first(operands.output().shape.Elements())) {
    if (a.low > a.high || (a.low == a.high && a.low == a.exact)) continue;
    if (a.low > 0) a.low = smaller(a.low);
    if (a.high < 0) a.high = -smaller(-a.high);
  }
}

}  // namespace lanefuzz::reference
