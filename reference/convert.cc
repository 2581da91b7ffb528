#include "reference/convert.h"

#include <algorithm>
#include <cmath>

#include "reference/input_rounding.h"
#include "reference/output.h"
#include "reference/quantizers.h"
#include "reference/stated.h"
#include "reference/survey.h"

namespace lanefuzz::reference {
namespace {

// Of the two parts of an element, such as its scaled code and its offset, and of their sum.
constexpr int kDecodingRoundings = 3;

size_t RowLength(const Operand& operand) { return operand.shape[operand.shape.rank - 1]; }

// The input's real values.
void DecodeElements(const Operands& o, Exact& exact) {
  const auto [input, scales, zero_points] = o.Tie<0, 1, 2>();
  const bool has_rows = input.format == &kQd8;
  for (size_t i = 0; i < input.values.size(); ++i) {
    const double scale = has_rows ? scales.values[i / RowLength(input)] : input.scale;
    const double zero = has_rows ? zero_points.values[i / RowLength(input)] : input.zero_point;
    const double steps = has_rows ? input.values[i] - zero : input.values[i];
    exact.value[i] = scale * steps;
    exact.magnitude[i] = input.magnitudes.empty()
                             ? scale * (std::abs(steps + zero) + std::abs(zero))
                             : input.magnitudes[i];
  }
}

void EvaluateConversion(const Operands& o, Exact& exact) {
  const Format& format = *o.output().format;
  const size_t count = o[0].values.size();
  if (format.scales == Format::kInBlocks) return exact.Reset(count / format.block * format.bytes);
  exact.Reset(count + o[4].shape.Elements() + o[5].shape.Elements());
  DecodeElements(o, exact);
  exact.upper = exact.value;
  exact.roundings.assign(count, o[0].format->is_float() ? 0 : kDecodingRoundings);
  if (format.is_float() || !o[0].format->is_float()) return;
  // An automatic scale is fitted to these values. It leaves the very large ones to saturate.
  for (double& value : exact.value) value = std::abs(value) < kHalf.max ? value : 0;
}

bool MayBeFlushed(const Operand& input, double x, const lf_contract& contract) {
  return contract.flushes_denormals && input.format->is_float() &&
         IsDenormal(x, *input.format->precision);
}

void AllowFloats(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed) {
  AllowStated(o, exact, contract, allowed);
  for (size_t i = 0; o[0].format->is_float() && i < allowed.size(); ++i) {
    Allowed& a = allowed[i];
    const double x = exact.value[i];
    if (MayBeFlushed(o[0], x, contract)) (x > 0 ? a.low : a.high) = 0;
    if (a.low != 0 || a.high != 0 || (contract.moves_by_arithmetic && std::signbit(x))) continue;
    a.low = a.high = std::copysign(0, x);
    a.flags |= Allowed::kSignedZero;
  }
}

// The output's scale and zero point are given.
void AllowSteps(const Operands& o, const Exact& exact, const lf_contract& contract,
                std::span<Allowed> allowed) {
  constexpr double kSaturated = 0x1p20;
  const Output output(o, contract);
  const bool is_float = o[0].format->is_float();
  const std::span<const double> x = is_float ? o[0].values : exact.value;
  const double scale = o.output().scale;
  const bool knows_ties = is_float && IsPowerOfTwo(scale) && contract.ties != LF_TIES_EITHER;
  output.Fill(allowed, [&](size_t i) {
    const double steps = std::clamp(x[i] / scale, -kSaturated, kSaturated);
    if (knows_ties && DistanceToInteger(steps) == 0.5)
      return output.Exactly(NearestIntegers(steps, 0, contract.ties).low, steps);
    const double decoding = exact.roundings[i] * kSingle.roundoff * exact.magnitude[i] / scale;
    return output.Within(steps, output.SingleError(steps, 2) + (is_float ? 0 : decoding));
  });
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (std::isnan(x[i]) || MayBeFlushed(o[0], x[i], contract)) allowed[i] = output.Anything(0);
  }
}

// A kernel that may flush an element has no one range to fit.
bool HasOneRange(const Operand& input, std::span<const double> x, const lf_contract& contract) {
  return std::ranges::none_of(x,
                              [&](double value) { return MayBeFlushed(input, value, contract); });
}

Allowed Spanning(const Interval& known, double exact) {
  return {known.low, known.high, static_cast<float>(exact), 0};
}

// The 255 steps of a qd8 row span its elements and 0.
void AllowRows(const Operands& o, const lf_contract& contract, std::span<Allowed> allowed) {
  const size_t rows = o[4].shape.Elements(), length = RowLength(o[0]);
  const auto bytes = [](const Interval& x) {
    return Interval{kQd8.Nearest(x.low), kQd8.Nearest(x.high)};
  };
  std::ranges::fill(allowed, Allowed{-HUGE_VAL, HUGE_VAL, 0, Allowed::kUnchecked | Allowed::kNan});
  for (size_t row = 0; row < rows; ++row) {
    const std::span x = o[0].values.subspan(row * length, length);
    if (!std::ranges::all_of(x, [](double value) { return std::isfinite(value); })) continue;
    const auto [least, most] = RangeOf(x);
    const double lowest = std::min(least, 0.0), span = std::max(most, 0.0) - lowest;
    const double scale = span / 255;
    if (scale < kLeastScale || span > kSingle.max || !HasOneRange(o[0], x, contract)) continue;
    // It may be counted from either end.
    const double center = kQd8.lowest - lowest / scale;
    const Interval zero =
        NearestIntegers(center, 256 * (kRangeRoundings + 1) * kSingle.roundoff, LF_TIES_EITHER);
    for (size_t i = 0; i < length; ++i) {
      const double steps = x[i] / scale;
      const Interval code = NearestIntegers(
          steps,
          (kRangeRoundings * std::abs(steps) + 256) * kSingle.roundoff + contract.extra_error,
          LF_TIES_EITHER);
      allowed[row * length + i] =
          Spanning(bytes({code.low + zero.low, code.high + zero.high}), steps + zero.low);
    }
    allowed[rows * length + row] =
        Spanning(Around(scale, scale * kRangeRoundings * kSingle.roundoff), scale);
    allowed[rows * (length + 1) + row] = Spanning(bytes(zero), center);
  }
}

void AllowConversion(const Operands& o, const Exact& exact, const lf_contract& contract,
                     std::span<Allowed> allowed) {
  const Format& format = *o.output().format;
  if (format.is_float()) return AllowFloats(o, exact, contract, allowed);
  if (format.is_quantized()) return AllowSteps(o, exact, contract, allowed);
  if (&format == &kQd8) return AllowRows(o, contract, allowed);
  const Quantizer& quantizer = *QuantizerOf(format);
  for (size_t block = 0; block * format.bytes < allowed.size(); ++block) {
    const std::span x = o[0].values.subspan(block * format.block, format.block);
    const std::span bytes = allowed.subspan(block * format.bytes, format.bytes);
    AllowBlock(quantizer, x, contract, bytes);
    if (!HasOneRange(o[0], x, contract))
      std::ranges::fill(bytes, Allowed{0, UINT8_MAX, 0, Allowed::kUnchecked});
  }
}

}  // namespace

Reference Convert() { return {EvaluateConversion, AllowConversion}; }

}  // namespace lanefuzz::reference
