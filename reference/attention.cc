// output = softmax(cap(query . key * scale) + slope * mask) . value, for each query of each head.
// What a kernel makes of its queries depends on its contract, so nothing is evaluated before that
// is known. docs/transformers.md derives the bound.

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/elementary.h"
#include "reference/input_rounding.h"
#include "reference/score_row.h"
#include "reference/transformer.h"

namespace lanefuzz::reference {
namespace {

// Beside those of a sum: making a block's scale, and applying it and its offset.
constexpr double kBlockRoundings = 16;

// Where a row of an operand of [batch, token, head, size] starts.
size_t RowStart(const Operand& operand, size_t batch, size_t token, size_t head) {
  const Shape& shape = operand.shape;
  return ((batch * shape[1] + token) * shape[2] + head) * shape[3];
}

double MagnitudeAt(const Operand& operand, size_t i) {
  return operand.magnitudes.empty() ? std::abs(operand.values[i]) : operand.magnitudes[i];
}

// Sets a query's scores, each with its error.
class Scorer {
 public:
  Scorer(const Operands& o, const lf_contract& contract)
      : query_(o[0]),
        key_(o[1]),
        arithmetic_(contract),
        size_(query_.shape[3]),
        has_blocks_(!key_.format->is_float()),
        rounded_(RoundInput(query_, contract, has_blocks_)),
        may_narrow_(contract.input_rounding == LF_INPUT_F16 ||
                    contract.input_rounding == LF_INPUT_BF16),
        scale_(FieldValue(o, "scale") != 0 ? FieldValue(o, "scale") : 1 / std::sqrt(size_)),
        cap_(FieldValue(o, "softcap")),
        rounding_(arithmetic_.Relative(size_ + 1 + (has_blocks_ ? kBlockRoundings : 0)) +
                  contract.extra_error) {}

  void Score(size_t batch, size_t query, size_t head, size_t kv_head,
             std::span<ScoreRow::Key> keys) const {
    const size_t q = RowStart(query_, batch, query, head);
    for (size_t j = 0; j < keys.size(); ++j) {
      keys[j] = Product(q, RowStart(key_, batch, j, kv_head));
      if (cap_ == 0 || !std::isfinite(keys[j].error)) continue;
      // The slope of tanh is at most 1, and it is good to 8 roundings of 1.
      keys[j].error += arithmetic_.Relative(8) * (std::abs(keys[j].score) + cap_);
      keys[j].score = cap_ * Tanh(keys[j].score / cap_);
    }
  }

 private:
  ScoreRow::Key Product(size_t q, size_t k) const {
    double sum = 0, narrowed = 0, magnitude = 0, doubt = 0, query_size = 0, key_size = 0;
    for (size_t d = 0; d < size_; ++d) {
      const double x = rounded_.elements.values[q + d], w = MagnitudeAt(key_, k + d);
      sum += (may_narrow_ ? query_.values[q + d] : x) * key_.values[k + d];
      narrowed += x * key_.values[k + d];
      magnitude += std::abs(x) * w;
      doubt += rounded_.elements.doubts[q + d] * w;
      query_size += std::abs(x);
      key_size += w;
    }
    ScoreRow::Key key = {sum, rounding_ * magnitude + doubt + std::abs(narrowed - sum)};
    if (key_.format->adds_minimum && !rounded_.excess.values.empty()) AddExcess(q, k, key);
    // The scale may be applied to the query first, which can then underflow or overflow.
    const double underflow = arithmetic_.Underflow(), gain = std::max(scale_, 1.0);
    const double flushed_query = arithmetic_.Flushed({.format = rounded_.format});
    key.error += flushed_query * key_size + arithmetic_.Flushed(key_) * query_size;
    if (!(std::max(magnitude, query_size) * gain < arithmetic_.max() / 2)) key.error = HUGE_VAL;
    return {key.score * scale_, key.error * scale_ + underflow * gain * (size_ + key_size)};
  }

  // The minimum of a block of keys multiplies the query's stored sum.
  void AddExcess(size_t q, size_t k, ScoreRow::Key& key) const {
    const Format& format = *key_.format;
    const auto [of_minimum, offset] = format.block_scales[1];
    for (size_t d = 0; d < size_; d += format.block) {
      double minimum = 0;
      of_minimum->unpack(&key_.bytes[(k + d) / format.block * format.bytes + offset],
                         {&minimum, 1});
      key.score += minimum * rounded_.excess.values[q + d];
      key.error += std::abs(minimum) * rounded_.excess.doubts[q + d];
    }
  }

  const Operand &query_, &key_;
  Arithmetic arithmetic_;
  size_t size_;
  bool has_blocks_;
  const RoundedInput& rounded_;
  bool may_narrow_;  // the scores may be those of the queries as given, or of narrower floats
  double scale_, cap_, rounding_;
};

// Averages one head's values by a row's weights.
class Mixer {
 public:
  Mixer(const Operands& o, const lf_contract& contract)
      : value_(o[2]),
        contract_(contract),
        output_(o, contract),
        arithmetic_(contract, std::max(contract.accumulator, contract.value_accumulator)),
        columns_(value_.shape[3]) {}

  void Mix(ScoreRow& row, ScoreRow::State state, size_t batch, size_t kv_head,
           std::span<Allowed> allowed) {
    // Each key brings an addition, and may bring a rescaling of what came before.
    const double additions = 2 * row.unmasked();
    const double rounding =
        arithmetic_.Relative(additions + 2 + (value_.format->is_float() ? 0 : kBlockRoundings)) +
        contract_.extra_error;
    if (state == ScoreRow::kOrdinary && rounding >= kUselessError) state = ScoreRow::kUnbounded;
    AddUp(row, state == ScoreRow::kOrdinary ? rounding : 0, batch, kv_head);
    if (state == ScoreRow::kOrdinary) {
      const double of_divisor = Arithmetic(contract_).Relative(additions + 2);
      const double lost = (additions + 2) * (1 + rounding) * arithmetic_.Underflow() +
                          2 * arithmetic_.Flushed(value_);
      output_.Fill(allowed, [&](size_t d) {
        const double mean = columns_[d].sum / row.sum();
        const double error = (columns_[d].error + std::abs(mean) * row.slack()) / row.least_sum();
        return Estimate{mean, error + (std::abs(mean) + error) * of_divisor + lost};
      });
    } else {
      std::ranges::fill(allowed, row.Otherwise(state, output_));
    }
    for (size_t d = 0; d < columns_.size(); ++d) {
      if (columns_[d].reach * (1 + rounding) < arithmetic_.max()) continue;
      const bool is_nan = state == ScoreRow::kOrdinary && columns_[d].weighs_nan;
      allowed[d] = is_nan ? output_.Nan() : output_.Anything(allowed[d].exact);
    }
  }

 private:
  struct Column {
    double sum, error;
    double reach;  // of a partial sum, when each key in turn has the highest score so far
    bool weighs_nan;
  };

  void AddUp(ScoreRow& row, double rounding, size_t batch, size_t kv_head) {
    std::ranges::fill(columns_, Column{});
    for (size_t j = 0; j < row.keys().size(); ++j) {
      const ScoreRow::Key key = row.keys()[j];
      if (key.masked && contract_.skips_masked) continue;
      // A weight may be rounded to the sum's type, before or after it is divided by their total.
      const double error = key.masked ? 0
                                      : key.slack + (key.weight + key.slack) * rounding +
                                            arithmetic_.Underflow() * row.sum();
      const bool weighs = key.weight > error;
      const size_t first = RowStart(value_, batch, j, kv_head);
      for (size_t d = 0; d < columns_.size(); ++d) {
        const double value = value_.values[first + d], size = MagnitudeAt(value_, first + d);
        columns_[d].sum += key.weight * value;
        columns_[d].error += error * size;
        columns_[d].reach += key.masked ? 0 * size : size;
        columns_[d].weighs_nan |= weighs && std::isnan(value);
      }
    }
  }

  const Operand& value_;
  const lf_contract& contract_;
  Output output_;
  Arithmetic arithmetic_;
  std::vector<Column> columns_;
};

void AllowAttention(const Operands& o, const Exact&, const lf_contract& contract,
                    std::span<Allowed> allowed) {
  const Operand& output = o.output();
  const size_t queries = output.shape[1], heads = output.shape[2], size = output.shape[3];
  const Scorer scorer(o, contract);
  Mixer mixer(o, contract);
  ScoreRow row(o, o[3], o[4], heads, o[1].shape[1], contract, ScoreRow::kOnline);
  for (size_t r = 0; r * size < allowed.size(); ++r) {
    if (!o.Wants(r)) continue;
    const size_t batch = r / heads / queries, query = r / heads % queries, head = r % heads;
    const size_t kv_head = head / (heads / o[1].shape[2]);
    scorer.Score(batch, query, head, kv_head, row.keys());
    const ScoreRow::State state = row.Weigh(batch, head, query);
    mixer.Mix(row, state, batch, kv_head, allowed.subspan(r * size, size));
  }
}

}  // namespace

Reference Attention() {
  return {
      .evaluate = [](const Operands& o, Exact& exact) { exact.Reset(o.output().shape.Elements()); },
      .allow = AllowAttention,
      .samples = true};
}

}  // namespace lanefuzz::reference
