#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

Geometry PlanarOutput(const Settings& s) {
  Geometry geometry = SlideWindow(s, s[kInputChannels], s[kOutputChannels]);
  geometry.orders[1] = kPlanar;
  return WithFilters(geometry, s);
}

void RequireRows(Settings& s, const Rules& rules) {
  RequireWindowFits(s, rules);
  const auto rows = static_cast<int32_t>(SlideWindow(s, 1, 1).shapes[1][1]);
  const Range range = s[kRowRange];
  const auto wrap = [&] {
    const int32_t begin = range.begin % rows;
    s.Set(kRowRange, {begin, begin + 1 + range.end % (rows - begin)});
  };
  rules.Require(range == Range{} || (range.begin < range.end && range.end <= rows), wrap,
                "row_range={},{} is empty or outside the output's {} rows", range.begin, range.end,
                rows);
}

}  // namespace

Operator ConvHwc2Chw() {
  return OnImages({
      .name = "conv_hwc2chw",
      .types = {Type::f32, Type::f16},
      .operands = {kInput, kWeights, kBias, kImage},
      .fields = Table({{kInputChannels.Fuzzed(8, 4200), kOutputChannels.Fuzzed(26, 4200)},
                       {kKernel, kStride, kPadding, kRowRange},
                       WeightFields()}),
      .constrain = RequireRows,
      .geometry = PlanarOutput,
      .reference = reference::BlockedConv(),
      .derived = {InputLeftOver()},
      .traits = {{"row range", "row_range.end >= 1"}},
  });
}

}  // namespace lanefuzz::operators
