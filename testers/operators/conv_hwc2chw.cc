#include "reference/conv_hwc2chw.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

Geometry Shapes(const Setup& s) {
  Geometry geometry = SlideWindow(s, s.input_channels, s.output_channels);
  geometry.planar_output = true;
  return WithFilters(geometry, s);
}

void Constrain(Setup& s, const Rules& rules) {
  RequireWindowFits(s, rules);
  const auto rows = static_cast<int32_t>(Shapes(s).shapes[kOutput][1]);
  Range& range = s.row_range;
  const auto wrap = [&] {
    range.begin %= rows;
    range.end = range.begin + 1 + range.end % (rows - range.begin);
  };
  rules.Require(range == Range{} || (range.begin < range.end && range.end <= rows), wrap,
                "row_range={},{} is empty or outside the output's {} rows", range.begin, range.end,
                rows);
}

}  // namespace

Operator ConvHwc2Chw() {
  using namespace fields;
  return {
      .name = "conv_hwc2chw",
      .types = {Type::f32, Type::f16},
      .fields = Table({{kInputChannels.Fuzzed(8, 4200), kOutputChannels.Fuzzed(26, 4200)},
                       {kKernel, kStride, kPadding, kRowRange},
                       ImageFields(),
                       WeightFields()}),
      .constrain = Constrain,
      .geometry = Shapes,
      .reference = &reference::kConvHwc2Chw,
  };
}

}  // namespace lanefuzz::operators
