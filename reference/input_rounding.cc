#include "reference/input_rounding.h"

#include <algorithm>
#include <cmath>

#include "reference/survey.h"

namespace lanefuzz::reference {
namespace {

constexpr double kQuantizerError = kQuantizerRoundings * kSingle.roundoff;

void Predict(Predicted& all, size_t i, const Interval& known) {
  const bool is_lost = !std::isfinite(known.radius());
  all.values[i] = is_lost ? 0 : known.middle();
  all.doubts[i] = is_lost ? HUGE_VAL : known.radius();
}

// The block `x`, which starts at element `first`.
void QuantizeInputBlock(std::span<const double> x, size_t first, const lf_contract& contract,
                        RoundedInput& out) {
  double largest = 0;
  for (const double value : x)
    largest = std::max(largest, std::isnan(value) ? HUGE_VAL : std::abs(value));
  if (largest == 0) return;
  const double scale = largest / 127;
  const bool is_half = contract.input_rounding != LF_INPUT_Q8_K;
  if (largest > kLargestScaled || scale < kLeastScale) {
    // Whatever its codes are, a tiny block has a tiny scale, which is 0 as an f16.
    const Interval any = scale < 1 ? Around(0, is_half ? 0 : 256 * scale) : kLost;
    for (size_t i = 0; i < x.size(); ++i) Predict(out.elements, first + i, any);
    return;
  }
  const double error = IsPowerOfTwo(scale) ? 0 : kQuantizerError;
  const Interval computed = Around(scale, scale * error);
  // The roundings of an f32 scale are counted with those of the sum.
  const Interval stored = is_half ? StoredAsHalf(computed, contract) : Around(scale, 0);
  out.rounds_scales |= !is_half && error > 0;
  Interval codes = {0, 0};
  double sum = 0, doubt = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double steps = x[i] / scale;
    const Interval code = NearestIntegers(steps, std::abs(steps) * error, contract.ties);
    Predict(out.elements, first + i, std::isinf(stored.high) ? kLost : stored * code);
    codes = {codes.low + code.low, codes.high + code.high};
    sum += out.elements.values[first + i];
    doubt += out.elements.doubts[first + i];
  }
  if (contract.input_rounding != LF_INPUT_Q8_1) return;
  const Interval stored_sum = StoredAsHalf(computed * codes, contract);
  Predict(out.excess, first, {stored_sum.low - sum - doubt, stored_sum.high - sum + doubt});
}

void QuantizeInput(const Operand& input, const lf_contract& contract, RoundedInput& out) {
  const size_t block = contract.input_rounding == LF_INPUT_Q8_K ? 256 : 32;
  const auto length = static_cast<size_t>(input.shape[input.shape.rank - 1]);
  for (size_t row = 0; row < input.values.size(); row += length) {
    for (size_t i = 0; i < length; i += block)
      QuantizeInputBlock(input.values.subspan(row + i, std::min(block, length - i)), row + i,
                         contract, out);
  }
}

void NarrowInput(const Operand& input, const lf_contract& contract, RoundedInput& out) {
  thread_local std::vector<std::byte> bits;
  bits.resize(input.values.size() * out.format->bytes);
  out.format->pack(input.values, 0, bits.data());
  out.format->unpack(bits.data(), out.elements.values);
  // What would round up to the least normal number may be flushed first.
  for (size_t i = 0; contract.flushes_denormals && i < input.values.size(); ++i) {
    const double rounded = out.elements.values[i];
    const Precision& precision = *out.format->precision;
    if (IsDenormal(input.values[i], precision) && !IsDenormal(rounded, precision))
      Predict(out.elements, i, {std::min(rounded, 0.0), std::max(rounded, 0.0)});
  }
}

}  // namespace

Interval StoredAsHalf(const Interval& x, const lf_contract& contract) {
  Interval half = {kF16.Nearest(x.low), kF16.Nearest(x.high)};
  if (contract.flushes_denormals && IsDenormal(half.low, kHalf)) half.low = std::min(half.low, 0.0);
  if (contract.flushes_denormals && IsDenormal(half.high, kHalf))
    half.high = std::max(half.high, 0.0);
  return half;
}

const RoundedInput& RoundInput(const Operand& input, const lf_contract& contract, bool scaled) {
  thread_local RoundedInput out;
  const lf_input_rounding scheme =
      input.format->is_float() ? contract.input_rounding : LF_INPUT_EXACT;
  const size_t count = input.values.size();
  for (auto* part : {&out.elements.values, &out.elements.doubts}) part->assign(count, 0);
  for (auto* part : {&out.excess.values, &out.excess.doubts})
    part->assign(scheme == LF_INPUT_Q8_1 ? count : 0, 0);
  out.rounds_scales = false;
  if (scheme == LF_INPUT_EXACT) {
    out.format = input.format;
    std::ranges::copy(input.values, out.elements.values.begin());
  } else if (scheme == LF_INPUT_F16 || scheme == LF_INPUT_BF16) {
    out.format = scheme == LF_INPUT_F16 ? &kF16 : &kBf16;
    NarrowInput(input, contract, out);
  } else {
    out.format = &kF32;
    QuantizeInput(input, contract, out);
  }
  for (size_t i = 0; scaled && i < count; ++i) {
    if (!(std::abs(out.elements.values[i]) <= kLargestScaled)) Predict(out.elements, i, kLost);
  }
  return out;
}

}  // namespace lanefuzz::reference
