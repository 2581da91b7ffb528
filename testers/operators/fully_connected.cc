#include "reference/operators.h"
#include "testers/operators/extents.h"
#include "testers/operators/products.h"
#include "testers/operators/pytorch_order.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// Every pixel is a row, so that rows and images can each have a stride.
Geometry RowsTimesWeights(const Settings& s) {
  const int64_t inputs = s[kInputChannels], outputs = s[kOutputChannels];
  return WithScales(WithWeights(SlideWindow(s, inputs, outputs), s,
                                reference::MakeShape(outputs, inputs), inputs),
                    s);
}

void ConstrainRows(Settings& s, const Rules& rules) {
  const int32_t step = RequireProductFormats(s, rules), depth = s[kInputChannels];
  rules.Require(
      depth % step == 0, [&] { s.Set(kInputChannels, WholeBlocks(depth, step)); },
      "input_channels={} is not a multiple of {}, the weights in a block", depth, step);
  rules.Require(
      s[kTransposedWeights] == 0 || !HasWeightsInBlocks(s), [&] { kTransposedWeights.Reset(s); },
      "blocks lie along the input channels, so these weights cannot be transposed");
}

}  // namespace

Operator FullyConnected() {
  return OnImages({
      .name = "fully_connected",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8, Type::bf16},
      .operands = ProductOperands(kWeights, kImage),
      .fields = Table({{kBatch.Fuzzed(16, 4200), kInputSize.Fuzzed(4, 300)},
                       MixedFormatFields(),
                       {kInputChannels, kOutputChannels, kTransposedWeights},
                       QuantizedWeightFields()}),
      .constrain = ConstrainRows,
      .geometry = RowsTimesWeights,
      .reference = reference::FullyConnected(),
      .traits = {{"transposed weights", "transposed_weights == true"}},
      .in_pytorch = AsInMemory,
  });
}

}  // namespace lanefuzz::operators
