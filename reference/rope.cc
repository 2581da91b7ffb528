// Rotary position embedding: pair i of each head turns by position * base^(-2i / rotary_dim).
// docs/transformers.md derives the bound.

#include <cmath>
#include <vector>

#include "reference/arithmetic.h"
#include "reference/elementary.h"
#include "reference/output.h"
#include "reference/transformer.h"

namespace lanefuzz::reference {
namespace {

struct Turn {
  double cosine, sine;
  double roundings;  // the angle's error in radians, over the error of one rounding to f32
};

// The turn of each pair at one position.
void ListTurns(const Operands& o, double position, std::span<Turn> turns) {
  const double log_base = Log(FieldValue(o, "base"));
  const double scaled = position * FieldValue(o, "frequency_scale");
  for (size_t i = 0; i < turns.size(); ++i) {
    const double exponent = log_base * i / turns.size();
    const double angle = scaled * Exp(-exponent) / (o[2].values.empty() ? 1 : o[2].values[i]);
    turns[i] = {Cosine(angle), Sine(angle), std::abs(angle) * (3.0 * i + 3 * exponent + 6)};
  }
}

// An element that passes through has no magnitude and -1 roundings.
void EvaluateRope(const Operands& o, Exact& exact) {
  const std::span x = o[0].values;
  const size_t tokens = o[0].shape[1], heads = o[0].shape[2], head_size = o[0].shape[3];
  const auto offset = static_cast<size_t>(FieldValue(o, "rotary_offset"));
  const auto rotary_dim = static_cast<size_t>(FieldValue(o, "rotary_dim"));
  const size_t pairs = (rotary_dim != 0 ? rotary_dim : head_size) / 2;
  const bool adjacent = static_cast<Pairing>(FieldValue(o, "pairing")) == Pairing::adjacent;
  const double gain = FieldValue(o, "gain");
  exact.Reset(x.size());
  exact.value.assign(x.begin(), x.end());
  exact.roundings.assign(x.size(), -1);
  std::vector<Turn> turns(pairs);
  for (size_t head = 0; head * head_size < x.size(); ++head) {
    if (head % heads == 0) ListTurns(o, o[1].values[head / heads % tokens], turns);
    for (size_t i = 0; i < pairs; ++i) {
      const size_t a = head * head_size + offset + (adjacent ? 2 * i : i);
      const size_t b = a + (adjacent ? 1 : pairs);
      exact.value[a] = gain * (x[a] * turns[i].cosine - x[b] * turns[i].sine);
      exact.value[b] = gain * (x[a] * turns[i].sine + x[b] * turns[i].cosine);
      exact.magnitude[a] = exact.magnitude[b] = std::abs(x[a]) + std::abs(x[b]);
      exact.roundings[a] = exact.roundings[b] = turns[i].roundings;
    }
  }
}

void AllowRope(const Operands& o, const Exact& exact, const lf_contract& contract,
               std::span<Allowed> allowed) {
  const Output output(o, contract);
  const Arithmetic arithmetic(contract);
  const double gain = FieldValue(o, "gain");
  // Four for the sine or cosine, and one each for the gain, the product and the sum.
  const double rounding = arithmetic.Relative(7) + contract.extra_error;
  const double lost = (1 + gain) * (3 * arithmetic.Underflow() + 2 * arithmetic.Flushed(o[0]));
  const double per_rounding = Arithmetic(contract, LF_ACCUMULATE_F32).Relative(1) * (1 + 0x1p-4);
  const auto turns = [&](size_t i) { return exact.roundings[i] >= 0; };
  const auto relative = [&](size_t i) { return exact.roundings[i] * per_rounding + rounding; };
  output.Fill(allowed, [&](size_t i) {
    return Estimate{exact.value[i], turns(i) ? gain * exact.magnitude[i] * relative(i) + lost : 0};
  });
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (std::isnan(o[0].values[i])) {
      allowed[i] = output.Nan();
    } else if (!((1 + gain) * exact.magnitude[i] < arithmetic.max())) {
      allowed[i] = output.Anything(exact.value[i]);
    } else if (turns(i) && relative(i) >= kUselessError) {
      allowed[i].flags |= Allowed::kUnchecked;
    }
  }
}

}  // namespace

Reference Rope() { return {EvaluateRope, AllowRope}; }

}  // namespace lanefuzz::reference
