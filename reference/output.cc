#include "reference/output.h"

#include <cstring>
#include <type_traits>

#include "reference/lanes.h"

namespace lanefuzz::reference {
namespace {

// All of these are for vectors of doubles, and some for a double beside one.
LF_LANES auto Min(auto a, auto b) { return a < b ? a : b; }
LF_LANES auto Max(auto a, auto b) { return a > b ? a : b; }

template <typename Doubles>
using LanesOf = AllowedLanes<sizeof(Doubles) / sizeof(double)>;

template <typename Doubles>
LF_LANES auto Narrow(Doubles x) {
  return __builtin_convertvector(x, typename LanesOf<Doubles>::Floats);
}

struct ToInteger {
  LF_LANES auto operator()(auto x) const { return x + kIntegerCarrier - kIntegerCarrier; }
};

struct ToSingle {
  LF_LANES auto operator()(auto x) const { return __builtin_convertvector(Narrow(x), decltype(x)); }
};

// Rounding twice is sound: the kernel's own result is an f32 before it is anything narrower.
struct ToNarrower {
  double min_normal, max, carrier_of_one;

  template <typename Doubles>
  LF_LANES Doubles operator()(Doubles wide) const {
    using Masks = LanesOf<Doubles>::Masks;
    const Doubles x = ToSingle()(wide);
    const auto binade = __builtin_bit_cast(Doubles, __builtin_bit_cast(Masks, x) & 0x7ffL << 52);
    // The last place of `carrier` is that of the format in this binade, so adding it rounds.
    const Doubles carrier = Min(Max(binade, min_normal), 0x1p128) * carrier_of_one;
    const Doubles rounded = x + carrier - carrier;
    return Max(rounded, -rounded) > max ? rounded * HUGE_VAL : rounded;
  }
};

// A value lies halfway if the reflection in it of the nearest output is another output.
LF_LANES auto IsTie(auto value, auto round) {
  const auto nearest = round(value), reflection = 2 * value - nearest;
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

template <size_t kLanes, typename Round>
[[gnu::always_inline]] inline void Output::FinishAs(Round round, const Block& block, size_t count,
                                                    Allowed* allowed, size_t step) const {
  using Doubles = AllowedLanes<kLanes>::Doubles;
  using Masks = AllowedLanes<kLanes>::Masks;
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
    const Masks flags = (clamped & int{Allowed::kClamped}) | (~clamped & tie & int{Allowed::kTie});
    low = Min(self.max_, Max(self.min_, low));
    high = Min(self.max_, Max(self.min_, high));
    if (self.flush_limit_ > 0) {
      low = low > self.flush_limit_ ? low : Min(low, 0.0);
      high = high < -self.flush_limit_ ? high : Max(high, 0.0);
    }
    AllowedLanes<kLanes>{low, high, Narrow(exact), flags}.Store(&allowed[j * step], count - j,
                                                                step);
  }
}

void Output::Finish(Block& block, size_t count, Allowed* allowed, size_t step) const {
  Vectorized([&]<size_t kLanes>() {
    for (size_t j = count; j % kLanes != 0; ++j) block.Set(j, {});
    if (precision_ == nullptr) return FinishAs<kLanes>(ToInteger(), block, count, allowed, step);
    if (precision_ == &kSingle) return FinishAs<kLanes>(ToSingle(), block, count, allowed, step);
    FinishAs<kLanes>(ToNarrower{precision_->min_normal, precision_->max,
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
