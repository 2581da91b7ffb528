#include "testers/operators/products.h"

#include <utility>

#include "reference/mixed_sum.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

constexpr FieldOf<int32_t> kBlock =
    Number({"block", 90, 3}, Field::kInteger, Field::kOptIn | Field::kWork,
           {2, 128, 1024, kMaxExtent, 32}, "qb4 weights that share a scale");

// Where the operands that only some formats have begin, the streams of the others have ended.
constexpr int kFirstScaleStream = 1 << 30;

const Format& Chosen(const FieldOf<int32_t>& field, const Settings& s) {
  const Preset& preset = PresetOf(s[kType]);
  if (s[field] > 0) return *Formats()[s[field] - 1];
  return field.tag == kWeightType.tag ? *preset.weights : *preset.values;
}

bool SuitsInput(const Format& format) {
  return format.is_float() || format.scales == Format::kPerTensor || &format == &reference::kQd8;
}

// The bytes of a Q8_1 or Q8_K block repeat its sum, so not all of them are a block.
bool SuitsWeights(const Format& format) {
  return format.is_float() || (format.scales != Format::kUnscaled && !format.holds_sums);
}

}  // namespace

std::vector<Operand> ProductOperands(const Operand& weights, const Operand& output) {
  const auto scales = [](std::string_view name, Operand::Use use, int stream) {
    return Operand{.name = name,
                   .use = use,
                   .format = &reference::kF32,
                   .least = 0x1p-40,
                   .most = 0x1p40,
                   .stream = stream};
  };
  Operand weight_scales = scales("weight_scales", weights.use, kFirstScaleStream + 2);
  weight_scales.choose_format = [](const Settings& s) {
    return &Chosen(kWeightType, s) == &reference::kQb4 ? &reference::kBf16 : &reference::kF32;
  };
  return {kInput,
          weights,
          kBias,
          scales("input_scales", Operand::kInput, kFirstScaleStream),
          {.name = "input_zero_points", .format = &reference::kS8, .stream = kFirstScaleStream + 1},
          weight_scales,
          output};
}

FieldList MixedFormatFields() { return {kInputType, kWeightType, kOutputType, kBlock}; }

int32_t RequireProductFormats(Settings& s, const Rules& rules) {
  const Preset& preset = PresetOf(s[kType]);
  const bool is_real = preset.values->is_float();
  const auto require = [&](const FieldOf<int32_t>& field, const Format* own, bool suits) {
    rules.Require(
        &Chosen(field, s) == own || suits, [&] { field.Reset(s); }, "type={} does not take {}={}",
        preset.name, field.name, Chosen(field, s).name);
  };
  require(kInputType, preset.values, is_real && SuitsInput(Chosen(kInputType, s)));
  require(kWeightType, preset.weights, is_real && SuitsWeights(Chosen(kWeightType, s)));
  require(kOutputType, preset.values, Chosen(kOutputType, s).is_float());
  const Format& weights = Chosen(kWeightType, s);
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

bool HasWeightsInBlocks(const Settings& s) { return Chosen(kWeightType, s).block > 1; }

Geometry WithScales(Geometry g, const Settings& s) {
  const auto along_rows = [](Shape shape, int64_t count) {
    shape.extents[shape.rank - 1] = count;
    return shape;
  };
  constexpr size_t kGiven = reference::kBias + 1, kResult = reference::kWeightScales + 1;
  g.shapes[kResult] = std::exchange(g.shapes[kGiven], {});
  g.orders[kResult] = std::exchange(g.orders[kGiven], {});
  if ((s[kInputType] | s[kWeightType]) == 0) return g;
  if (&Chosen(kInputType, s) == &reference::kQd8) {
    g.shapes[reference::kInputScales] = g.shapes[reference::kInputZeroPoints] =
        along_rows(g.shapes[reference::kInput], 1);
  }
  const Shape& weights = g.shapes[reference::kWeights];
  const Format* format = &Chosen(kWeightType, s);
  if (format == &reference::kQc4) g.shapes[reference::kWeightScales] = along_rows(weights, 1);
  if (format == &reference::kQb4)
    g.shapes[reference::kWeightScales] = along_rows(weights, weights[weights.rank - 1] / s[kBlock]);
  return g;
}

}  // namespace lanefuzz::operators
