#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

Geometry DepthwiseShapes(const Settings& s) {
  const Size kernel = s[kKernel];
  const int64_t outputs = int64_t{s[kChannels]} * s[kDepthMultiplier];
  return WithWeights(SlideWindow(s, s[kChannels], outputs), s,
                     reference::MakeShape(kernel.h, kernel.w, outputs),
                     int64_t{kernel.h} * kernel.w);
}

}  // namespace

Operator DepthwiseConv() {
  Operand weights = kWeights;
  weights.channel_axis = 2;
  return OnImages({
      .name = "depthwise_conv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8},
      .operands = {kInput, weights, kBias, kImage},
      .fields = Table({{kChannels, kDepthMultiplier, kLayout, kBorder},
                       WindowFields(),
                       QuantizedWeightFields()}),
      .constrain = RequireWindowFits,
      .geometry = DepthwiseShapes,
      .reference = reference::DepthwiseConv(),
      .derived = {InputLeftOver()},
      .traits = {{"depth multiplier", "depth_multiplier >= 2"}, {"border", "max(border) >= 1"}},
  });
}

}  // namespace lanefuzz::operators
