#include "reference/score_row.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "reference/exponential.h"
#include "reference/transformer.h"

namespace lanefuzz::reference {

ScoreRow::ScoreRow(const Operands& operands, const Operand& mask, const Operand& sinks,
                   size_t heads, size_t keys, const lf_contract& contract, Passes passes)
    : mask_(mask),
      sinks_(sinks),
      contract_(contract),
      arithmetic_(contract),
      passes_(passes),
      heads_(heads),
      length_(keys),
      max_bias_(FieldValue(operands, "max_bias")),
      keys_(keys + (sinks.values.empty() ? 0 : 1)) {}

// ALiBi's: a geometric series over a power of two of heads, whose gaps the other heads fill.
double ScoreRow::Slope(size_t head) const {
  const size_t series = std::bit_floor(heads_);
  const double step = head < series ? head + 1.0 : head - series + 0.5;
  return Exponential(-std::numbers::ln2 * max_bias_ * step / series);
}

ScoreRow::State ScoreRow::AddMask(size_t batch, size_t head, size_t query) {
  const Shape& shape = mask_.shape;
  const size_t row =
      shape.rank == 0 ? 0 : (batch % shape[0] * shape[1] + head % shape[1]) * shape[2] + query;
  const double slope = Slope(head), limit = arithmetic_.max() / 2;
  // A scale that is itself rounded twice, the product, the sum, and a change of base to 2.
  const double of_score = arithmetic_.Relative(6);
  const double of_bias = arithmetic_.Relative(max_bias_ > 0 ? 6 + 2.0 * heads_ + max_bias_ : 3);
  const double lost = 3 * arithmetic_.Underflow() + arithmetic_.Flushed(mask_);
  if (keys_.size() > length_) keys_.back() = {sinks_.values[head], arithmetic_.Flushed(sinks_)};
  bool has_nan = false, unbounded = false;
  unmasked_ = 0;
  for (size_t j = 0; j < keys_.size(); ++j) {
    Key& key = keys_[j];
    const double bias = j < length_ && shape.rank > 0 ? slope * mask_.values[row * length_ + j] : 0;
    const bool is_bounded = key.score + key.error < limit && bias < limit;
    key.masked = bias == -HUGE_VAL || (key.score == -HUGE_VAL && is_bounded);
    unbounded |= !is_bounded && !(key.masked && contract_.skips_masked);
    if (key.masked) {
      key = {.score = -HUGE_VAL, .masked = true};
      continue;
    }
    ++unmasked_;
    has_nan |= std::isnan(key.score) || std::isnan(bias);
    key.error += of_score * std::abs(key.score) + of_bias * std::abs(bias) + lost;
    key.score += bias;
  }
  if (has_nan) return kHoldsNan;
  if (unbounded) return kUnbounded;
  return unmasked_ == 0 ? kWhollyMasked : kOrdinary;
}

ScoreRow::State ScoreRow::Weigh(size_t batch, size_t head, size_t query) {
  if (const State state = AddMask(batch, head, query); state != kOrdinary) return state;
  const Key& top = *std::ranges::max_element(keys_, {}, &Key::score);
  // A score that overflows downwards weighs nothing, as it should, unless all do.
  if (top.score < -arithmetic_.max() / 4) return kUnbounded;
  // Two exponentials of 8 roundings. Any other key may raise the maximum, which takes one more
  // exponential and a product.
  const double of_exponentials =
      arithmetic_.Relative(16 + (passes_ == kOnline ? 9 * (unmasked_ - 1) : 0));
  const double per_distance = arithmetic_.Relative(3), cutoff = 4 * arithmetic_.min_normal();
  sum_ = slack_ = 0;
  for (Key& key : keys_) {
    if (key.masked) continue;
    const double distance = top.score - key.score;
    const double error = key.error + top.error + per_distance * distance + of_exponentials;
    key.weight = Exponential(-distance);
    if (&key == &top) {
      key.slack = 0;
    } else if (error < kUselessError) {
      key.slack = key.weight * error / (1 - error) + cutoff;
    } else if (error <= distance) {
      key.slack = Exponential(error - distance) + cutoff;
    } else {
      return kUnbounded;
    }
    sum_ += key.weight;
    slack_ += key.slack;
  }
  return slack_ < kUselessError * sum_ ? kOrdinary : kUnbounded;
}

Allowed ScoreRow::Otherwise(State state, const Output& output) const {
  const bool is_masked = state == kWhollyMasked;
  if (is_masked && contract_.masked_row == LF_MASKED_ROW_ZERO) return output.Near(0, 0);
  const bool is_nan = is_masked ? contract_.masked_row == LF_MASKED_ROW_NAN
                                : state == kHoldsNan && contract_.nan == LF_NAN_PROPAGATE;
  return is_nan ? output.Nan() : output.Anything(NAN);
}

}  // namespace lanefuzz::reference
