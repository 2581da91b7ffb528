#include "reference/transformer.h"
#include "testers/operators/pytorch_order.h"
#include "testers/operators/scores.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// The output covers [0, 1), as every library expects. A row's inputs span 2 to 8 real units: any
// fewer and its outputs are all equal, any more and most of them are 0.
AutoQuantization QuantizeProbabilities(const Settings& s) {
  const Data data = s[kData];
  const bool few_steps =
      data == Data::exact || data == Data::sparse || data == Data::tiny || data == Data::extremes;
  return {.input_scale = few_steps ? 1.0F : 0x1p-7F,
          .output_scale = 0x1p-8F,
          .output_zero_point = s[kType] == Type::qu8 ? 0 : -128};
}

constexpr FieldOf<float> kInputGain =
    ScoreScale(1, "multiplies the input, before the mask is added").With(Field::kOptIn);

// Every pixel is a row. For a mask, y is the head and x the query.
Geometry RowsOfScores(const Settings& s) {
  Geometry g = SlideWindow(s, s[kChannels], s[kChannels]);
  const Size size = s[kInputSize];
  g.shapes[3] = g.shapes[1];
  g.shapes[1] = MaskShape(s, s[kBatch], size.h, size.w, s[kChannels]);
  g.shapes[2] = SinksShape(s, size.h);
  if (s[kOverwrite] != InPlace::no) g.overwritten = 0;
  return g;
}

void ConstrainScores(Settings& s, const Rules& rules) {
  for (const Field* field : std::initializer_list<const Field*>{&kInputGain, &kMask, &kHasSinks}) {
    rules.Require(
        !IsQuantized(s[kType]) || field->IsDefault(s), [&] { field->Reset(s); }, "{} is for floats",
        field->name);
  }
  ConstrainMask(1, s, rules);
  ConstrainOverwrite(s, rules);
  const Size size = s[kInputSize];
  rules.Require(
      s[kMask] != Mask::causal || size.w <= s[kChannels],
      [&] { s.Set(kInputSize, {size.h, s[kChannels]}); },
      "mask=causal needs a channel for each pixel of a row, and there are {} for {}", s[kChannels],
      size.w);
}

// Scores of attention have their keys last there too.
Permuted ScoresInPytorch(const Settings& s, const Geometry& g, size_t operand, const Shape& shape) {
  return s[kMask] != Mask::none ? Permuted{shape} : ChannelsFirst(s, g, operand, shape);
}

}  // namespace

Operator Softmax() {
  Field scale = kOutputScale, zero_point = kOutputZeroPoint.With(Field::kRare);
  scale.help = "real value of one step; auto is 1/256";
  zero_point.help = "the element that stands for 0; auto is the lowest of the type";
  return OnImages({
      .name = "softmax",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .operands = {kInput, MaskOperand(), SinksOperand(), kImage},
      .fields = Table({{kChannels.Fuzzed(100, 4200), kInputSize.Fuzzed(4, 300)},
                       {kInputScale.With(Field::kRare), scale, zero_point},
                       {kOutputMin.With(Field::kRare), kOutputMax.With(Field::kRare)},
                       QuantizationFields(),
                       {kInputGain, kMask.With(Field::kOptIn), kOverwrite.With(Field::kOptIn)},
                       MaskFields()}),
      .constrain = ConstrainScores,
      .geometry = RowsOfScores,
      .reference = reference::MaskedSoftmax(),
      .auto_quantization = QuantizeProbabilities,
      .traits = MaskTraits(),
      .in_pytorch = ScoresInPytorch,
  });
}

}  // namespace lanefuzz::operators
