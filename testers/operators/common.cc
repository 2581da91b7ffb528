#include "testers/operators/common.h"

#include <cmath>

#include "testers/case/facts.h"
#include "testers/case/layout.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// Of input_scale * weight_scale / output_scale, rounded down. An automatic operand's scale counts
// as its least, and an automatic output scale always gives a moderate multiplier.
double ReadMultiplierExponent(const Term& term, const Facts& f) {
  const Settings& s = f.setup;
  if (s[kOutputScale] == 0) return 0;
  const auto least = [](double scale) { return scale != 0 ? scale : kAutoScale; };
  const double weight = term.field->tag == kWeightScale.tag ? least(s[kWeightScale]) : 1;
  return std::ilogb(least(s[kInputScale]) * weight / s[kOutputScale]);
}

template <int kFromEnd>
double ReadOutputExtent(const Term&, const Facts& f) {
  return ExtentFromEnd(f.first_output(), kFromEnd);
}

double ReadInputChannels(const Term&, const Facts& f) { return ExtentFromEnd(f.first_input(), 0); }
double ReadInputSize(const Term&, const Facts& f) { return CountElements(f.first_input()); }
double ReadOutputSize(const Term&, const Facts& f) { return CountElements(f.first_output()); }

double ReadRows(const Term& term, const Facts& f) {
  return ReadOutputSize(term, f) / std::max(ExtentFromEnd(f.first_output(), 0), 1.0);
}

void MirrorClamps(Settings& s) {
  const float min = s[kOutputMin];
  s.Set(kOutputMin, -s[kOutputMax]);
  s.Set(kOutputMax, -min);
}

}  // namespace

FieldList Table(std::initializer_list<FieldList> groups) {
  FieldList table;
  for (const FieldList& group : groups) table.insert(table.end(), group.begin(), group.end());
  return table;
}

FieldList ClampFields() { return {kOutputMin, kOutputMax}; }

FieldList QuantizationFields() {
  return {kInputZeroPoint, kInputScale, kOutputZeroPoint, kOutputScale};
}

Operator WithChannels(Operator op) {
  op.fields.push_back(kInputData);
  if (op.FindField(kOutputMin.name) != nullptr) op.symmetries.push_back(MirrorClamps);
  op.derived.insert(
      op.derived.begin(),
      {{"input.c", ReadInputChannels, {"input_channels", "channels", "shape"}, 0, true},
       {"output.c", ReadOutputExtent<0>, {"output_channels", "channels", "shape"}, 0, true},
       {"output.w", ReadOutputExtent<1>, {"input"}, 1, true},
       {"output.h", ReadOutputExtent<2>, {"input"}, 0, true},
       {"rows", ReadRows, {"input", "shape"}, 1, true},
       {"input.size", ReadInputSize, {"input", "shape"}, 1},
       {"output.size", ReadOutputSize, {"input", "shape"}, 1},
       {"multiplier_exponent", ReadMultiplierExponent, {"weight_scale", "output_scale"}}});
  op.traits.insert(op.traits.end(), {{"over 256 channels", "input.c >= 257"},
                                     {"over 4096 channels", "input.c >= 4097"},
                                     {"no bias", "bias == false"},
                                     {"in place", "in_place != no"},
                                     {"input gaps", "input_stride != dense"},
                                     {"output gaps", "output_stride != dense"},
                                     {"own input zero point", "input_zero_point != auto"},
                                     {"own output scale", "output_scale != auto"}});
  return op;
}

void ConstrainOverwrite(Settings& s, const Rules& rules) {
  for (const FieldOf<int32_t>* stride : {&kOutputStride, &kOutputBatchStride}) {
    rules.Require(
        s[kOverwrite] == InPlace::no || s[*stride] == 0, [&] { stride->Reset(s); },
        "{} has no use in place, where the output has the input's strides", stride->name);
  }
}

double ExtentFromEnd(const Shape& shape, int from_end) {
  return from_end < shape.rank ? static_cast<double>(shape[shape.rank - 1 - from_end]) : 1;
}

}  // namespace lanefuzz::operators
