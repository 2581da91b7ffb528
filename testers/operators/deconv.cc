#include <algorithm>

#include "reference/operators.h"
#include "reference/window.h"
#include "testers/case/facts.h"
#include "testers/operators/pytorch_order.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// Padding crops the output. `same` crops it to input * stride, before the adjustment.
Geometry Scattered(const Settings& s) {
  const Size input = s[kInputSize], stride = s[kStride], more = s[kAdjustment];
  const int64_t span_h = reference::WindowSpan(s[kKernel].h, s[kDilation].h);
  const int64_t span_w = reference::WindowSpan(s[kKernel].w, s[kDilation].w);
  const Sides crop = s[kPadding].automatic == 0
                         ? s[kPadding]
                         : SplitPadding(std::max<int64_t>(span_h - stride.h, 0),
                                        std::max<int64_t>(span_w - stride.w, 0));
  return Images(s, crop, int64_t{s[kGroups]} * s[kInputChannels],
                int64_t{input.h - 1} * stride.h + span_h + more.h - crop.top - crop.bottom,
                int64_t{input.w - 1} * stride.w + span_w + more.w - crop.left - crop.right,
                int64_t{s[kGroups]} * s[kOutputChannels]);
}

void RequireSomeOutput(Settings& s, const Rules& rules) {
  for (const int axis : {0, 1}) {
    const auto get = [&](const Field& field) { return static_cast<int64_t>(field.Get(s, axis)); };
    const std::string_view lines = axis == 0 ? "rows" : "columns";
    const int64_t stride = get(kStride), bound = std::max(stride, get(kDilation));
    rules.Require(
        get(kAdjustment) < bound, [&] { kAdjustment.Set(s, axis, get(kAdjustment) % bound); },
        "an adjustment of {} {} must be less than the stride or the dilation", get(kAdjustment),
        lines);
    const int64_t output = Scattered(s).shapes[1][axis + 1], input = get(kInputSize);
    const int64_t enough = input + 1 - output / stride + (input - 1) % 4;
    rules.Require(
        output > 0, [&] { kInputSize.Set(s, axis, enough); },
        "the padding crops all {} of the output", lines);
  }
}

double ReadStrideExceedsOutput(const Term&, const Facts& f) {
  return f.setup[kStride].h > f.first_output()[1] || f.setup[kStride].w > f.first_output()[2];
}

// The weights are [input channel, output channel of its group, y, x].
Permuted InputChannelsFirst(const Settings& s, const Geometry& g, size_t operand,
                            const Shape& shape) {
  if (operand != 1) return ChannelsFirst(s, g, operand, shape);
  return {reference::MakeShape(s[kGroups], s[kOutputChannels], shape[1], shape[2], shape[3]),
          {0, 4, 1, 2, 3}};
}

}  // namespace

Operator Deconv() {
  return OnImages({
      .name = "deconv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8, Type::bf16},
      .operands = {kInput, kWeights, kBias, kImage},
      .fields = Table({{kAdjustment, kInputSize.Fuzzed(9, 4200)},
                       GroupedFilterFields(),
                       QuantizedWeightFields()}),
      .constrain = RequireSomeOutput,
      .geometry = [](const Settings& s) { return WithFilters(Scattered(s), s); },
      .reference = reference::BlockedDeconv(),
      .derived = {{"stride_exceeds_output", ReadStrideExceedsOutput, {"adjustment"}}},
      .traits = {{"adjustment", "max(adjustment) >= 1"}},
      .in_pytorch = InputChannelsFirst,
  });
}

}  // namespace lanefuzz::operators
