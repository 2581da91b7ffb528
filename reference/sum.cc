#include "reference/sum.h"

#include <algorithm>
#include <cstddef>

#include "reference/float_sum.h"
#include "reference/mixed_sum.h"
#include "reference/requantization.h"
#include "reference/rounding.h"
#include "reference/survey.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

int64_t OutputChannels(const Operands& o) { return o.output().shape[o.output().shape.rank - 1]; }

void Accumulate(const Operands& o, AddTerms add_terms, Exact& exact) {
  exact.Reset(o.output().shape.Elements());
  add_terms(o, {exact.value.data(), exact.magnitude.data()});
}

// The same sums with each value x of operand i replaced by change(i, x), valid until the next call.
// Questions about unusual data are answered this way, which keeps them out of the operators' loops.
const Exact& Altered(Operands o, AddTerms add_terms, auto change) {
  thread_local std::vector<double> storage[kMaxOperands];
  thread_local Exact exact;
  for (size_t i = 0; i < o.first_output; ++i) {
    storage[i].resize(o[i].values.size());
    std::transform(o[i].values.begin(), o[i].values.end(), storage[i].begin(),
                   [&](double x) { return change(i, x); });
    o.all[i].values = storage[i];
  }
  Accumulate(o, add_terms, exact);
  return exact;
}

// Blocks and integers are computed with as f32.
const Precision& PrecisionOf(const Operand& operand) {
  return operand.format->is_float() ? *operand.format->precision : kSingle;
}

void MeasureFlushing(const Operands& o, AddTerms add_terms, Exact& exact) {
  const Exact& flushed = Altered(
      o, add_terms, [&](size_t i, double x) { return IsDenormal(x, PrecisionOf(o[i])) ? 0 : x; });
  exact.flushable.resize(exact.value.size());
  for (size_t i = 0; i < exact.value.size(); ++i) {
    const bool finite = std::isfinite(exact.value[i]);
    exact.flushable[i] = finite ? std::abs(exact.magnitude[i] - flushed.magnitude[i]) : 0;
    if (std::isnan(flushed.value[i])) exact.marks[i] |= Exact::kNanIfFlushed;
  }
}

// An infinite sum is still NaN if its finite terms overflow the other way. The parts of a block's
// element count apart, since kernels add them apart.
void MeasureFiniteParts(Operands o, AddTerms add_terms, Exact& exact) {
  for (Operand& operand : std::span(o.all).first(o.first_output)) {
    if (!operand.magnitudes.empty()) operand.values = operand.magnitudes;
  }
  exact.magnitude =
      Altered(o, add_terms, [](size_t, double x) { return std::isfinite(x) ? x : 0; }).magnitude;
}

// Returns whether an operand holds an infinity or a NaN.
bool SumAndSurvey(const Operands& o, AddTerms add_terms, Exact& exact) {
  Accumulate(o, add_terms, exact);
  exact.integers = true;
  if (!o.output().format->is_float()) return false;
  Survey survey;
  bool has_parts = false;
  for (const Operand& operand : std::span(o.all).first(o.first_output)) {
    survey.Add(operand.values, PrecisionOf(operand));
    survey.Add(operand.magnitudes, PrecisionOf(operand));
    has_parts |= !operand.magnitudes.empty();
  }
  if (survey.denormals) MeasureFlushing(o, add_terms, exact);
  if (survey.non_finite || has_parts) MeasureFiniteParts(o, add_terms, exact);
  exact.integers = !survey.fractions;
  return survey.non_finite;
}

void AddBias(const Operands& o, Sums sums) {
  const int64_t outputs = o.output().shape.Elements(), channels = std::ssize(o[kBias].values);
  Vectorized([=, bias = o[kBias].values.data()] {
    for (int64_t pixel = 0; channels > 0 && pixel < outputs; pixel += channels)
      sums.AddEach(pixel, channels, [=](int64_t c) { return bias[c]; });
  });
}

void MarkZeroOnNonFinite(const Operands& o, AddTerms add_products, Exact& exact) {
  const double least = PrecisionOf(o[kWeights]).min_normal;
  const Exact& met = Altered(o, add_products, [=](size_t i, double x) {
    return i == kWeights ? std::abs(x) < least : !std::isfinite(x);
  });
  for (size_t i = 0; i < exact.value.size(); ++i) {
    if (met.value[i] > 0) exact.marks[i] |= Exact::kZeroOnNonFinite;
  }
}

// An output that meets fewer non-finite weights than its channel has, has the rest on padding.
void MarkNonFiniteOnPadding(const Operands& o, AddTerms add_products, ChannelAxis axis,
                            Exact& exact) {
  const size_t channels = OutputChannels(o);
  thread_local std::vector<double> in_channel;
  in_channel.assign(channels, 0);
  for (size_t i = 0; i < o[kWeights].values.size(); ++i) {
    if (std::isfinite(o[kWeights].values[i])) continue;
    ++in_channel[axis == ChannelAxis::kFirst ? i / exact.terms : i % channels];
  }
  const Exact& met = Altered(o, add_products,
                             [](size_t i, double x) { return i != kWeights || !std::isfinite(x); });
  for (size_t i = 0; i < exact.value.size(); ++i) {
    if (met.value[i] < in_channel[i % channels]) exact.marks[i] |= Exact::kNonFiniteOnPadding;
  }
}

double LargestScale(const Operand& weights) {
  const auto scales = weights.channel_scales;
  return scales.empty() ? weights.scale : *std::max_element(scales.begin(), scales.end());
}

void AllowWeightedSum(const Operands& o, const Exact& exact, const lf_contract& contract,
                      std::span<Allowed> allowed) {
  if (!o.output().format->is_float()) return Requantize(o, o[kWeights], exact, contract, allowed);
  FloatSum(o, exact, contract, exact.terms + (o[kBias].shape.rank > 0)).AllowAll(allowed);
}

// Returns whether an operand holds an infinity or a NaN.
bool SumProducts(const Operands& o, void (*add_products)(const Operands&, Sums), Exact& exact) {
  const auto add_terms = [=](const Operands& operands, Sums sums) {
    AddBias(operands, sums);
    add_products(operands, sums);
  };
  const bool non_finite = SumAndSurvey(o, add_terms, exact);
  exact.unit = o[kInput].scale * LargestScale(o[kWeights]);
  if (non_finite) MarkZeroOnNonFinite(o, add_products, exact);
  return non_finite;
}

}  // namespace

void EvaluateSum(const Operands& o, AddTerms add_terms, Exact& exact) {
  SumAndSurvey(o, add_terms, exact);
}

Reference WeightedSum(void (*add_products)(const Operands&, Sums), ChannelAxis axis) {
  const auto evaluate = [=](const Operands& o, Exact& exact) {
    const bool non_finite = SumProducts(o, add_products, exact);
    exact.terms = o[kWeights].shape.Elements() / OutputChannels(o);
    if (non_finite) MarkNonFiniteOnPadding(o, add_products, axis, exact);
  };
  return WithMixedOperands({.evaluate = evaluate, .allow = AllowWeightedSum, .samples = true});
}

Reference DotProducts(void (*add_products)(const Operands&, Sums)) {
  const auto evaluate = [=](const Operands& o, Exact& exact) {
    SumProducts(o, add_products, exact);
    exact.terms = o[kWeights].shape[o[kWeights].shape.rank - 1];
  };
  return WithMixedOperands({.evaluate = evaluate, .allow = AllowWeightedSum, .samples = true});
}

}  // namespace lanefuzz::reference
