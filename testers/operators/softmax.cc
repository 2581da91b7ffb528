#include "reference/softmax.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

// The output covers [0, 1), as every library expects. A row's inputs span 2 to 8 real units: any
// fewer and its outputs are all equal, any more and most of them are 0.
AutoQuantization Quantize(const Setup& s) {
  const bool few_steps = s.data == Data::exact || s.data == Data::sparse || s.data == Data::tiny ||
                         s.data == Data::extremes;
  return {.input_scale = few_steps ? 1.0F : 0x1p-7F,
          .output_scale = 0x1p-8F,
          .output_zero_point = s.type == Type::qu8 ? 0 : -128};
}

}  // namespace

Operator Softmax() {
  using namespace fields;
  Field scale = kOutputScale, zero_point = kOutputZeroPoint.Rare();
  scale.help = "real value of one step; auto is 1/256";
  zero_point.help = "the element that stands for 0; auto is the lowest of the type";
  return {
      .name = "softmax",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .fields = Table({{kChannels.Fuzzed(100, 4200), kInputSize.Fuzzed(4, 300)},
                       {kInputScale.Rare(), scale, zero_point},
                       {kOutputMin.Rare(), kOutputMax.Rare()},
                       ImageFields(),
                       QuantizationFields()}),
      // Every pixel is a row.
      .geometry = [](const Setup& s) { return SlideWindow(s, s.channels, s.channels); },
      .reference = &reference::kSoftmax,
      .auto_quantization = Quantize,
  };
}

}  // namespace lanefuzz::operators
