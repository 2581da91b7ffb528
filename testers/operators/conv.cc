#include "reference/conv.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

Geometry Shapes(const Setup& s) {
  return WithFilters(
      SlideWindow(s, int64_t{s.groups} * s.input_channels, int64_t{s.groups} * s.output_channels),
      s);
}

}  // namespace

Operator Conv() {
  return {
      .name = "conv",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8},
      .fields = Table({{fields::kLayout},
                       ImageFields(),
                       GroupedFilterFields(),
                       WeightFields(),
                       QuantizationFields(),
                       WeightQuantizationFields()}),
      .constrain = RequireWindowFits,
      .geometry = Shapes,
      .reference = &reference::kConv,
  };
}

}  // namespace lanefuzz::operators
