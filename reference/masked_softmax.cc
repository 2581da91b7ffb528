// softmax(x * scale + slope * mask), where a sink takes a share of each row and has no output.

#include <algorithm>
#include <cmath>

#include "reference/operators.h"
#include "reference/score_row.h"
#include "reference/transformer.h"

namespace lanefuzz::reference {
namespace {

bool IsPlainSoftmax(const Operands& o) {
  return o[1].values.empty() && o[2].values.empty() && FieldValue(o, "scale") == 1;
}

void AllowProbabilities(ScoreRow& row, const Output& output, const lf_contract& contract,
                        std::span<Allowed> allowed) {
  const Arithmetic arithmetic(contract);
  // The sum, its reciprocal and the product.
  const double rounding = arithmetic.Relative(row.unmasked() + 1) + contract.extra_error;
  output.Fill(allowed, [&, keys = row.keys()](size_t c) {
    const double p = keys[c].weight / row.sum();
    const double error = (keys[c].slack + p * row.slack()) / row.least_sum();
    return Estimate{p, error + (p + error) * rounding + 2 * arithmetic.min_normal()};
  });
  const double least = output.Near(0, 0).low;
  for (Allowed& a : allowed) a.low = std::max(a.low, least);
}

void AllowMaskedSoftmax(const Operands& o, const lf_contract& contract,
                        std::span<Allowed> allowed) {
  const Output output(o, contract);
  const size_t heads = o[0].shape[1], queries = o[0].shape[2], channels = o[0].shape[3];
  const double scale = FieldValue(o, "scale"), flushed = Arithmetic(contract).Flushed(o[0]);
  ScoreRow row(o, o[1], o[2], heads, channels, contract, ScoreRow::kMaximumFirst);
  for (size_t r = 0; r * channels < allowed.size(); ++r) {
    for (size_t c = 0; c < channels; ++c)
      row.keys()[c] = {o[0].values[r * channels + c] * scale, flushed * scale};
    const std::span part = allowed.subspan(r * channels, channels);
    ScoreRow::State state = row.Weigh(r / queries / heads, r / queries % heads, r % queries);
    if (state == ScoreRow::kOrdinary &&
        Arithmetic(contract).Relative(row.unmasked() + 1) >= kUselessError)
      state = ScoreRow::kUnbounded;
    if (state == ScoreRow::kOrdinary) {
      AllowProbabilities(row, output, contract, part);
    } else {
      std::ranges::fill(part, row.Otherwise(state, output));
    }
  }
}

}  // namespace

Reference MaskedSoftmax() {
  const Reference plain = Softmax();
  return {[plain](const Operands& o, Exact& exact) {
            IsPlainSoftmax(o) ? plain.evaluate(o, exact) : exact.Reset(o[0].values.size());
          },
          [plain](const Operands& o, const Exact& exact, const lf_contract& contract,
                  std::span<Allowed> allowed) {
            IsPlainSoftmax(o) ? plain.allow(o, exact, contract, allowed)
                              : AllowMaskedSoftmax(o, contract, allowed);
          }};
}

}  // namespace lanefuzz::reference
