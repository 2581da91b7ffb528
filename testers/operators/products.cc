#include "testers/operators/products.h"

#include <utility>

#include "reference/mixed_sum.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

constexpr FieldOf<int32_t> kBlock =
    Number({"block", 90, 3}, Field::kInteger, Field::kOptIn | Field::kWork,
           {2, 128, 1024, kMaxExtent, 32}, "qb4 weights that share a scale");

bool SuitsInput(const Format& format) {
  return format.is_float() || format.scales == Format::kPerTensor || &format == &reference::kQd8;
}

// The bytes of a Q8_1 or Q8_K block repeat its sum, so not all of them are a block.
bool SuitsWeights(const Format& format) {
  return format.is_float() || (format.scales != Format::kUnscaled && !format.holds_sums);
}

}  // namespace

const Format& ChosenFormat(const FieldOf<int32_t>& field, const Settings& s) {
  const Preset& preset = PresetOf(s[kType]);
  if (s[field] > 0) return *Formats()[s[field] - 1];
  return field.tag == kWeightType.tag ? *preset.weights : *preset.values;
}

std::vector<Operand> ProductOperands(const Operand& weights, const Operand& output) {
  Operand bias = kBias, weight_scales = kInputRowScales;
  bias.use = weight_scales.use = weights.use;
  weight_scales.name = "weight_scales";
  weight_scales.stream = kFirstScaleStream + 2;
  weight_scales.choose_format = [](const Settings& s) {
    return &ChosenFormat(kWeightType, s) == &reference::kQb4 ? &reference::kBf16 : &reference::kF32;
  };
  return {kInput, weights, bias, kInputRowScales, kInputRowZeroPoints, weight_scales, output};
}

FieldList MixedFormatFields() { return {kInputType, kWeightType, kOutputType, kBlock}; }

int32_t RequireProductFormats(Settings& s, const Rules& rules) {
  const Preset& preset = PresetOf(s[kType]);
  const bool is_real = preset.values->is_float();
  const auto require = [&](const FieldOf<int32_t>& field, const Format* own, bool suits) {
    rules.Require(
        &ChosenFormat(field, s) == own || suits, [&] { field.Reset(s); },
        "type={} does not take {}={}", preset.name, field.name, ChosenFormat(field, s).name);
  };
  require(kInputType, preset.values, is_real && SuitsInput(ChosenFormat(kInputType, s)));
  require(kWeightType, preset.weights, is_real && SuitsWeights(ChosenFormat(kWeightType, s)));
  require(kOutputType, preset.values, ChosenFormat(kOutputType, s).is_float());
  const Format& weights = ChosenFormat(kWeightType, s);
  if (&weights != &reference::kQb4) {
    rules.Require(
        kBlock.IsDefault(s), [&] { kBlock.Reset(s); }, "block is for weight_type=qb4, not {}",
        weights.name);
    return static_cast<int32_t>(weights.block);
  }
  rules.Require(
      s[kBlock] % 2 == 0, [&] { s.Set(kBlock, s[kBlock] + 1); },
      "block={} is odd, and a byte holds two weights", s[kBlock]);
  return s[kBlock];
}

bool HasWeightsInBlocks(const Settings& s) { return ChosenFormat(kWeightType, s).block > 1; }

Shape AlongRows(Shape shape, int64_t count) {
  shape.extents[shape.rank - 1] = count;
  return shape;
}

Geometry WithScales(Geometry g, const Settings& s) {
  constexpr size_t kGiven = reference::kBias + 1, kResult = reference::kWeightScales + 1;
  g.shapes[kResult] = std::exchange(g.shapes[kGiven], {});
  g.orders[kResult] = std::exchange(g.orders[kGiven], {});
  if ((s[kInputType] | s[kWeightType]) == 0) return g;
  if (&ChosenFormat(kInputType, s) == &reference::kQd8) {
    g.shapes[reference::kInputScales] = g.shapes[reference::kInputZeroPoints] =
        AlongRows(g.shapes[reference::kInput], 1);
  }
  const Shape& weights = g.shapes[reference::kWeights];
  const Format* format = &ChosenFormat(kWeightType, s);
  if (format == &reference::kQc4) g.shapes[reference::kWeightScales] = AlongRows(weights, 1);
  if (format == &reference::kQb4)
    g.shapes[reference::kWeightScales] = AlongRows(weights, weights[weights.rank - 1] / s[kBlock]);
  return g;
}

}  // namespace lanefuzz::operators
