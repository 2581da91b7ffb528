#include "reference/output.h"

#include <cstring>

namespace lanefuzz::reference {
namespace {

// Every output of every case passes through here, so this is written for eight at a time.
constexpr size_t kLanes = 8;
using Floats = float __attribute__((ext_vector_type(kLanes)));
using Doubles = double __attribute__((ext_vector_type(kLanes)));
using Masks = int32_t __attribute__((ext_vector_type(kLanes)));

// They are always inlined, so it does not matter how a vector would be passed.
#pragma clang diagnostic ignored "-Wpsabi"
#define LF_LANES [[gnu::always_inline]] inline

LF_LANES Floats Min(Floats a, Floats b) { return a < b ? a : b; }
LF_LANES Floats Max(Floats a, Floats b) { return a > b ? a : b; }
LF_LANES Floats Narrow(const Doubles& x) { return __builtin_convertvector(x, Floats); }

LF_LANES Masks Equal(const Doubles& a, const Doubles& b) {
  return __builtin_convertvector(a == b, Masks);
}

// Rounding twice is sound: the kernel's own result is an f32 before it is a half.
LF_LANES Floats Round(const Doubles& wide, lf_type type) {
  const Floats x = Narrow(wide);
  if (type != LF_TYPE_F16) return x;
  const Floats binade = __builtin_bit_cast(Floats, __builtin_bit_cast(Masks, x) & 0x7f800000);
  // The last place of `carrier` is that of a half in this binade, so adding it rounds.
  const Floats carrier = Min(Max(binade, 0x1p-14f), 0x1p16f) * 0x1.8p13f;
  return (x + carrier - carrier) * 0x1p112f * 0x1p-112f;  // 2^16 and more overflow
}

// A value lies halfway if the reflection in it of the nearest output is another output.
LF_LANES Masks IsTie(const Doubles& value, Floats nearest, lf_type type) {
  const Doubles reflection = 2 * value - __builtin_convertvector(nearest, Doubles);
  const Floats other = Round(reflection, type);
  return Equal(__builtin_convertvector(other, Doubles), reflection) & (other != nearest) &
         (Max(nearest, -nearest) < kInfinity);
}

// Transposes the lanes into structs, within each half of a vector.
LF_LANES void Store(Floats low, Floats high, Floats exact, Masks flags, Allowed* allowed,
                    size_t step, size_t count) {
  static_assert(2 * sizeof(Allowed) == sizeof(Floats));
  const Floats last = __builtin_bit_cast(Floats, flags);
  const Floats ends01 = __builtin_shufflevector(low, high, 0, 8, 1, 9, 4, 12, 5, 13);
  const Floats ends23 = __builtin_shufflevector(low, high, 2, 10, 3, 11, 6, 14, 7, 15);
  const Floats rest01 = __builtin_shufflevector(exact, last, 0, 8, 1, 9, 4, 12, 5, 13);
  const Floats rest23 = __builtin_shufflevector(exact, last, 2, 10, 3, 11, 6, 14, 7, 15);
  const Floats rows[] = {__builtin_shufflevector(ends01, rest01, 0, 1, 8, 9, 4, 5, 12, 13),
                         __builtin_shufflevector(ends01, rest01, 2, 3, 10, 11, 6, 7, 14, 15),
                         __builtin_shufflevector(ends23, rest23, 0, 1, 8, 9, 4, 5, 12, 13),
                         __builtin_shufflevector(ends23, rest23, 2, 3, 10, 11, 6, 7, 14, 15)};
#pragma unroll
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const auto row = lane < 4 ? rows[lane % 4].lo : rows[lane % 4].hi;
    if (lane < count) std::memcpy(&allowed[lane * step], &row, sizeof row);
  }
}

}  // namespace

Output::Output(const Operands& operands, const lf_contract& contract)
    : type_(operands.params.type),
      min_(operands.params.output_min),
      max_(operands.params.output_max),
      extra_error_(contract.extra_error),
      whole_extra_error_(std::floor(contract.extra_error)) {
  if (!IsFloat(type_)) {
    zero_point_ = operands.output.zero_point;
    return;
  }
  if (contract.flushes_denormals) flush_limit_ = FormatOf(type_).min_normal;
  // A kernel may leave out a clamp that has no bounds, and then NaN passes whatever it promises.
  const bool no_clamp = min_ == -kInfinity && max_ == kInfinity;
  if (contract.nan != LF_NAN_IGNORE || no_clamp) nan_flags_ |= Allowed::kNan;
  if (contract.nan == LF_NAN_PROPAGATE) return;
  nan_flags_ |= Allowed::kClampBound;
  if (std::min(std::abs(min_), std::abs(max_)) < flush_limit_) nan_flags_ |= Allowed::kFlushedBound;
}

template <lf_type kType>
[[gnu::always_inline]] inline void Output::FinishAs(const Block& block, size_t count,
                                                    Allowed* allowed, size_t step) const {
  const Output self = *this;  // which the stores below cannot alias
  for (size_t j = 0; j < count; j += kLanes) {
    Doubles exact, error, center;
    std::memcpy(&exact, &block.exact[j], sizeof exact);
    std::memcpy(&error, &block.error[j], sizeof error);
    std::memcpy(&center, &block.center[j], sizeof center);
    Floats low, high;
    Masks tie = 0;
    if constexpr (IsFloat(kType)) {
      low = Round(center - error, kType);
      high = Round(center + error, kType);
      const Masks certain = Equal(error, Doubles{});
      if (__builtin_bit_cast(__int128, certain.lo | certain.hi) != 0)
        tie = certain & IsTie(exact, low, kType);
    } else {
      const double back = kIntegerCarrier - self.zero_point_;
      low = Narrow(center - error + kIntegerCarrier - back);
      high = Narrow(center + error + kIntegerCarrier - back);
      const Doubles fraction = exact - (exact + kIntegerCarrier - kIntegerCarrier);
      tie = Equal(fraction * fraction, Doubles{} + 0.25);
      exact += self.zero_point_;
    }
    const Masks clamped = (low > self.max_) | (high < self.min_);
    const Masks flags = (clamped & int{Allowed::kClamped}) | (~clamped & tie & int{Allowed::kTie});
    low = Min(self.max_, Max(self.min_, low));
    high = Min(self.max_, Max(self.min_, high));
    if (self.flush_limit_ > 0) {
      low = low > self.flush_limit_ ? low : Min(low, 0.0f);
      high = high < -self.flush_limit_ ? high : Max(high, 0.0f);
    }
    Store(low, high, Narrow(exact), flags, &allowed[j * step], step, count - j);
  }
}

void Output::Finish(Block& block, size_t count, Allowed* allowed, size_t step) const {
  for (size_t j = count; j % kLanes != 0; ++j) block.Set(j, {});
  Vectorized([&] {
    if (type_ == LF_TYPE_F32) return FinishAs<LF_TYPE_F32>(block, count, allowed, step);
    if (type_ == LF_TYPE_F16) return FinishAs<LF_TYPE_F16>(block, count, allowed, step);
    FinishAs<LF_TYPE_QU8>(block, count, allowed, step);  // as any other 8-bit type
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

}  // namespace lanefuzz::reference
