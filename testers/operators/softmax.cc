#include "reference/operators.h"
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

}  // namespace

Operator Softmax() {
  Field scale = kOutputScale, zero_point = kOutputZeroPoint.With(Field::kRare);
  scale.help = "real value of one step; auto is 1/256";
  zero_point.help = "the element that stands for 0; auto is the lowest of the type";
  return OnImages({
      .name = "softmax",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .operands = {kInput, kImage},
      .fields = Table({{kChannels.Fuzzed(100, 4200), kInputSize.Fuzzed(4, 300)},
                       {kInputScale.With(Field::kRare), scale, zero_point},
                       {kOutputMin.With(Field::kRare), kOutputMax.With(Field::kRare)},
                       QuantizationFields()}),
      // Every pixel is a row.
      .geometry = [](const Settings& s) { return SlideWindow(s, s[kChannels], s[kChannels]); },
      .reference = reference::Softmax(),
      .auto_quantization = QuantizeProbabilities,
  });
}

}  // namespace lanefuzz::operators
