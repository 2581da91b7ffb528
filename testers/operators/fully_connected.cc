#include "reference/fully_connected.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

// Every pixel is a row, so that rows and images can each have a stride.
Geometry Shapes(const Setup& s) {
  return WithWeights(SlideWindow(s, s.input_channels, s.output_channels), s,
                     reference::MakeShape(s.output_channels, s.input_channels), s.input_channels);
}

}  // namespace

Operator FullyConnected() {
  using namespace fields;
  return {
      .name = "fully_connected",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8},
      .fields = Table(
          {{kBatch.Fuzzed(16, 4200), kInputSize.Fuzzed(4, 300), kInputChannels, kOutputChannels},
           {kInputStride, kOutputStride, kInputBatchStride, kOutputBatchStride, kTransposedWeights},
           WeightFields(),
           QuantizationFields(),
           WeightQuantizationFields()}),
      .geometry = Shapes,
      .reference = &reference::kFullyConnected,
  };
}

}  // namespace lanefuzz::operators
