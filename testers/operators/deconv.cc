#include "reference/deconv.h"

#include <algorithm>

#include "reference/window.h"
#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

using reference::MakeShape;
using reference::WindowSpan;

// Padding crops the output. `same` crops it to input * stride, before the adjustment.
Geometry Shapes(const Setup& s) {
  const int64_t span_h = WindowSpan(s.kernel.h, s.dilation.h);
  const int64_t span_w = WindowSpan(s.kernel.w, s.dilation.w);
  const Sides crop = s.padding.automatic == 0
                         ? s.padding
                         : SplitPadding(std::max<int64_t>(span_h - s.stride.h, 0),
                                        std::max<int64_t>(span_w - s.stride.w, 0));
  Geometry g{.padding = crop};
  g.shapes[kInput] = MakeShape(s.batch, s.input.h, s.input.w, int64_t{s.groups} * s.input_channels);
  g.shapes[kOutput] = MakeShape(
      s.batch,
      int64_t{s.input.h - 1} * s.stride.h + span_h + s.adjustment.h - crop.top - crop.bottom,
      int64_t{s.input.w - 1} * s.stride.w + span_w + s.adjustment.w - crop.left - crop.right,
      int64_t{s.groups} * s.output_channels);
  return WithFilters(g, s);
}

void Constrain(Setup& s, const Rules& rules) {
  const auto require = [&](int32_t Size::* side, int axis, std::string_view lines) {
    const int32_t stride = s.stride.*side, bound = std::max(stride, s.dilation.*side);
    int32_t& adjustment = s.adjustment.*side;
    rules.Require(
        adjustment < bound, [&] { adjustment %= bound; },
        "an adjustment of {} {} must be less than the stride or the dilation", adjustment, lines);
    const int64_t output = Shapes(s).shapes[kOutput][axis];
    int32_t& input = s.input.*side;
    rules.Require(
        output > 0, [&] { input += static_cast<int32_t>(1 - output / stride) + (input - 1) % 4; },
        "the padding crops all {} of the output", lines);
  };
  require(&Size::h, 1, "rows");
  require(&Size::w, 2, "columns");
}

}  // namespace

Operator Deconv() {
  return {
      .name = "deconv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8},
      .fields = Table({{fields::kAdjustment, fields::kInputSize.Fuzzed(9, 4200)},
                       ImageFields(),
                       GroupedFilterFields(),
                       WeightFields(),
                       QuantizationFields(),
                       WeightQuantizationFields()}),
      .constrain = Constrain,
      .geometry = Shapes,
      .reference = &reference::kDeconv,
  };
}

}  // namespace lanefuzz::operators
