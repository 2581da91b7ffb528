#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

Geometry ConvShapes(const Settings& s) {
  const int64_t groups = s[kGroups];
  return WithFilters(SlideWindow(s, groups * s[kInputChannels], groups * s[kOutputChannels]), s);
}

}  // namespace

Operator Conv() {
  return OnImages({
      .name = "conv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8, Type::bf16},
      .operands = {kInput, kWeights, kBias, kImage},
      .fields = Table({{kLayout}, GroupedFilterFields(), QuantizedWeightFields()}),
      .constrain = RequireWindowFits,
      .geometry = ConvShapes,
      .reference = reference::BlockedConv(),
      .derived = {InputLeftOver()},
  });
}

}  // namespace lanefuzz::operators
