#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// Every pixel is a row, so that rows and images can each have a stride.
Geometry RowsTimesWeights(const Settings& s) {
  const int64_t inputs = s[kInputChannels], outputs = s[kOutputChannels];
  return WithWeights(SlideWindow(s, inputs, outputs), s, reference::MakeShape(outputs, inputs),
                     inputs);
}

void RequireSuitableWeights(Settings& s, const Rules& rules) {
  if (s[kWeightType] == 0) return;
  const Preset& preset = PresetOf(s[kType]);
  const Format& weights = *Formats()[s[kWeightType] - 1];
  const bool are_real = weights.is_float() || weights.scales == Format::kInBlocks;
  rules.Require(
      &weights == preset.weights || (preset.values->is_float() && are_real),
      [&] { kWeightType.Reset(s); }, "type={} does not take weight_type={}", preset.name,
      weights.name);
}

}  // namespace

Operator FullyConnected() {
  return OnImages({
      .name = "fully_connected",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::qc8, Type::bf16},
      .operands = {kInput, kWeights, kBias, kImage},
      .fields = Table({{kBatch.Fuzzed(16, 4200), kInputSize.Fuzzed(4, 300)},
                       {kWeightType, kInputChannels, kOutputChannels, kTransposedWeights},
                       QuantizedWeightFields()}),
      .constrain = RequireSuitableWeights,
      .geometry = RowsTimesWeights,
      .reference = reference::FullyConnected(),
      .traits = {{"transposed weights", "transposed_weights == true"}},
  });
}

}  // namespace lanefuzz::operators
