#include "testers/operators/common.h"

#include <algorithm>

#include "reference/window.h"

namespace lanefuzz::operators {

using namespace fields;
using reference::MakeShape;
using reference::WindowSpan;

FieldList Table(std::initializer_list<FieldList> groups) {
  FieldList table;
  const auto add = [&](const FieldList& group) {
    for (const Field& field : group) {
      const auto same = [&](const Field& other) { return other.tag == field.tag; };
      if (std::none_of(table.begin(), table.end(), same)) table.push_back(field);
    }
  };
  std::for_each(groups.begin(), groups.end(), add);
  add({kType, kOutputMin, kOutputMax, kThreads, kRuns, kBuffers, kData, kSeed, kInputData});
  // Case lines and designated initializers both follow the order of Setup's members.
  std::sort(table.begin(), table.end(),
            [](const Field& a, const Field& b) { return a.offset < b.offset; });
  return table;
}

FieldList ImageFields() {
  return {kBatch, kInputSize, kInputStride, kOutputStride, kInputBatchStride, kOutputBatchStride};
}

FieldList GroupedFilterFields() {
  return {kInputChannels.Fuzzed(18, 4200),
          kOutputChannels.Fuzzed(34, 4200),
          kGroups,
          kKernel.Fuzzed(5, 300),
          kStride,
          kDilation,
          kPadding};
}

FieldList WeightFields() { return {kHasBias, kWeightData, kBiasData}; }

FieldList QuantizationFields() {
  return {kInputZeroPoint, kInputScale, kOutputZeroPoint, kOutputScale};
}

FieldList WeightQuantizationFields() { return {kWeightZeroPoint, kWeightScale}; }

void RequireWindowFits(Setup& s, const Rules& rules) {
  if (s.padding.automatic != 0) return;
  const auto require = [&](int32_t& input, int64_t padding, int64_t span,
                           std::string_view direction) {
    // The fuzzed size counts from the least that fits, so that outputs stay varied.
    rules.Require(
        input + padding >= span,
        [&] { input = static_cast<int32_t>(span - padding) + (input - 1) % 4; },
        "the window is {} {}, but the padded input only {}", span, direction, input + padding);
  };
  require(s.input.h, s.padding.top + s.padding.bottom, WindowSpan(s.kernel.h, s.dilation.h),
          "high");
  require(s.input.w, s.padding.left + s.padding.right, WindowSpan(s.kernel.w, s.dilation.w),
          "wide");
}

Sides SplitPadding(int64_t rows, int64_t columns) {
  const auto h = static_cast<int32_t>(rows), w = static_cast<int32_t>(columns);
  return {.top = h / 2, .right = w - w / 2, .bottom = h - h / 2, .left = w / 2};
}

Geometry SlideWindow(const Setup& s, int64_t input_channels, int64_t output_channels) {
  const int64_t span_h = WindowSpan(s.kernel.h, s.dilation.h);
  const int64_t span_w = WindowSpan(s.kernel.w, s.dilation.w);
  Geometry g{.padding = s.padding, .work_per_output = int64_t{s.kernel.h} * s.kernel.w};
  if (s.padding.automatic != 0) {
    g.padding = SplitPadding(reference::SamePadding(s.input.h, span_h, s.stride.h),
                             reference::SamePadding(s.input.w, span_w, s.stride.w));
  }
  g.planar_input = g.planar_output = s.layout == Layout::nchw;
  g.shapes[kInput] = MakeShape(s.batch, s.input.h, s.input.w, input_channels);
  g.shapes[kOutput] = MakeShape(
      s.batch,
      reference::WindowCount(g.padding.top + s.input.h + g.padding.bottom, span_h, s.stride.h),
      reference::WindowCount(g.padding.left + s.input.w + g.padding.right, span_w, s.stride.w),
      output_channels);
  return g;
}

Geometry WithWeights(Geometry geometry, const Setup& s, const Shape& weights,
                     int64_t work_per_output) {
  geometry.shapes[kWeights] = weights;
  if (s.bias != 0) geometry.shapes[kBias] = MakeShape(geometry.shapes[kOutput][3]);
  geometry.work_per_output = work_per_output;
  return geometry;
}

Geometry WithFilters(const Geometry& geometry, const Setup& s) {
  return WithWeights(
      geometry, s, MakeShape(geometry.shapes[kOutput][3], s.kernel.h, s.kernel.w, s.input_channels),
      int64_t{s.kernel.h} * s.kernel.w * s.input_channels);
}

}  // namespace lanefuzz::operators
