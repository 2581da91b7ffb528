#include "reference/depthwise_conv.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

Geometry Shapes(const Setup& s) {
  const int64_t output_channels = int64_t{s.channels} * s.depth_multiplier;
  return WithWeights(SlideWindow(s, s.channels, output_channels), s,
                     reference::MakeShape(s.kernel.h, s.kernel.w, output_channels),
                     int64_t{s.kernel.h} * s.kernel.w);
}

}  // namespace

Operator DepthwiseConv() {
  using namespace fields;
  return {
      .name = "depthwise_conv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8},
      .fields = Table(
          {{kChannels, kDepthMultiplier, kKernel, kStride, kDilation, kPadding, kLayout, kBorder},
           ImageFields(),
           WeightFields(),
           QuantizationFields(),
           WeightQuantizationFields()}),
      .constrain = RequireWindowFits,
      .geometry = Shapes,
      .reference = &reference::kDepthwiseConv,
  };
}

}  // namespace lanefuzz::operators
