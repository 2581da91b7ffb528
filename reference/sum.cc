#include "reference/sum.h"

#include <algorithm>
#include <cstddef>

#include "reference/float_sum.h"
#include "reference/requantization.h"
#include "reference/rounding.h"
#include "reference/survey.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

int64_t OutputChannels(const Operands& o) { return o.output.shape[o.output.shape.rank - 1]; }

void Accumulate(const Operands& o, AddTerms add_terms, Exact& exact) {
  const int64_t outputs = o.output.shape.Elements(), channels = OutputChannels(o);
  exact.Reset(outputs);
  const Sums sums = {exact.value.data(), exact.magnitude.data()};
  if (o.bias.shape.rank > 0) {
    Vectorized([=, bias = o.bias.values.data()] {
      for (int64_t pixel = 0; pixel < outputs; pixel += channels)
        sums.AddEach(pixel, channels, [=](int64_t c) { return bias[c]; });
    });
  }
  add_terms(o, sums);
}

template <typename Change>
void Alter(Operand& operand, std::vector<double>& storage, Change change) {
  storage.resize(operand.values.size());
  std::transform(operand.values.begin(), operand.values.end(), storage.begin(), change);
  operand.values = storage;
}

// The same sums over altered operands, valid until the next call. Questions about unusual data
// are answered this way, which keeps them out of the operators' loops.
template <typename Input, typename Weight, typename Bias>
const Exact& Altered(Operands o, AddTerms add_terms, Input input, Weight weight, Bias bias) {
  thread_local std::vector<double> inputs, inputs2, weights, biases;
  thread_local Exact exact;
  Alter(o.input, inputs, input);
  Alter(o.input2, inputs2, input);
  Alter(o.weights, weights, weight);
  Alter(o.bias, biases, bias);
  Accumulate(o, add_terms, exact);
  return exact;
}

void MeasureFlushing(const Operands& o, AddTerms add_terms, Exact& exact) {
  const auto flush = [&](double x) { return IsDenormal(x, FormatOf(o.params.type)) ? 0 : x; };
  const Exact& flushed = Altered(o, add_terms, flush, flush, flush);
  exact.flushable.resize(exact.value.size());
  for (size_t i = 0; i < exact.value.size(); ++i) {
    const bool finite = std::isfinite(exact.value[i]);
    exact.flushable[i] = finite ? std::abs(exact.magnitude[i] - flushed.magnitude[i]) : 0;
    if (std::isnan(flushed.value[i])) exact.marks[i] |= Exact::kNanIfFlushed;
  }
}

// An infinite sum is still NaN if its finite terms overflow the other way.
void MeasureFiniteTerms(const Operands& o, AddTerms add_terms, Exact& exact) {
  const auto finite = [](double x) { return std::isfinite(x) ? x : 0; };
  exact.magnitude = Altered(o, add_terms, finite, finite, finite).magnitude;
}

void MarkZeroOnNonFinite(const Operands& o, AddTerms add_terms, Exact& exact) {
  const double least = FormatOf(o.params.type).min_normal;
  const Exact& met = Altered(
      o, add_terms, [](double x) { return !std::isfinite(x); },
      [=](double w) { return std::abs(w) < least; }, [](double) { return 0; });
  for (size_t i = 0; i < exact.value.size(); ++i) {
    if (met.value[i] > 0) exact.marks[i] |= Exact::kZeroOnNonFinite;
  }
}

// An output that meets fewer non-finite weights than its channel has, has the rest on padding.
void MarkNonFiniteOnPadding(const Operands& o, AddTerms add_terms, ChannelAxis axis, Exact& exact) {
  const size_t channels = OutputChannels(o);
  thread_local std::vector<double> in_channel;
  in_channel.assign(channels, 0);
  for (size_t i = 0; i < o.weights.values.size(); ++i) {
    if (std::isfinite(o.weights.values[i])) continue;
    ++in_channel[axis == ChannelAxis::kFirst ? i / exact.terms : i % channels];
  }
  const Exact& met = Altered(
      o, add_terms, [](double) { return 1; }, [](double w) { return !std::isfinite(w); },
      [](double) { return 0; });
  for (size_t pixel = 0; pixel < exact.value.size(); pixel += channels) {
    for (size_t c = 0; c < channels; ++c) {
      if (met.value[pixel + c] < in_channel[c]) {
        exact.marks[pixel + c] |= Exact::kNonFiniteOnPadding;
      }
    }
  }
}

double LargestScale(const Operand& weights) {
  const auto scales = weights.channel_scales;
  return scales.empty() ? weights.scale : *std::max_element(scales.begin(), scales.end());
}

}  // namespace

void EvaluateSum(const Operands& o, AddTerms add_terms, ChannelAxis axis, Exact& exact) {
  Accumulate(o, add_terms, exact);
  exact.terms = o.weights.shape.Elements() / OutputChannels(o);
  if (!IsFloat(o.params.type)) {
    exact.unit = o.input.scale * LargestScale(o.weights);
    exact.integers = true;
    return;
  }

  const Format& format = FormatOf(o.params.type);
  Survey survey;
  survey.Add(o.weights.values, format);
  if (survey.non_finite) MarkNonFiniteOnPadding(o, add_terms, axis, exact);
  survey.Add(o.input.values, format);
  survey.Add(o.input2.values, format);
  survey.Add(o.bias.values, format);
  if (survey.denormals) MeasureFlushing(o, add_terms, exact);
  if (survey.non_finite) MeasureFiniteTerms(o, add_terms, exact);
  if (survey.non_finite && o.weights.shape.rank > 0) MarkZeroOnNonFinite(o, add_terms, exact);
  exact.integers = !survey.fractions;
}

void AllowSum(const Operands& o, const Exact& exact, const lf_contract& contract,
              std::vector<Allowed>& allowed) {
  allowed.resize(exact.value.size());
  if (!IsFloat(o.params.type)) return Requantize(o, o.weights, exact, contract, allowed);
  FloatSum(o, exact, contract, exact.terms + (o.bias.shape.rank > 0)).AllowAll(allowed);
}

}  // namespace lanefuzz::reference
