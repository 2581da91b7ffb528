#include "reference/convert.h"

#include <algorithm>
#include <cmath>

#include "reference/quantizers.h"
#include "testers/operators/products.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;
using reference::Quantizer;

const Format& Source(const Settings& s) { return ChosenFormat(kInputType, s); }
const Format& Target(const Settings& s) { return ChosenFormat(kOutputType, s); }

// A kernel works these out from the input.
bool HasOwnScales(const Format& format) {
  return &format == &reference::kQd8 || format.scales == Format::kInBlocks;
}

// Its real values follow from its bytes and the case's fields, or for qd8 from two more operands.
bool IsDecodable(const Format& format) {
  return format.is_float() || format.scales == Format::kPerTensor ||
         (HasOwnScales(format) && &format != &reference::kQc4 && &format != &reference::kQb4);
}

// Whole numbers become ties of a narrower float, or with sparse data their neighbours.
void PlaceOnTies(const Settings& s, const Generated& generated) {
  const double step = 2 / Target(s).precision->exact_integers;
  const double own_step = 2 / generated.format.precision->exact_integers;
  for (double& x : generated.values) {
    const uint64_t bits = Mix(generated.bits, std::bit_cast<uint64_t>(x));
    const double miss = s[kData] == Data::exact ? 0 : bits % 2 == 0 ? own_step : -own_step;
    x = std::ldexp(std::copysign(1 + (std::abs(x) + 0.5) * step + miss, x), s[kSeed] % 16 - 8);
  }
}

// Gives a block a scale of 1, 2 or 4, so that whole numbers are codes or ties. With sparse data,
// some blocks are flat or zero instead, and may have no scale to divide by.
void PlacePeaks(const Quantizer& quantizer, const Settings& s, const Generated& generated) {
  const double span = std::ldexp(quantizer.steps, s[kSeed] % 3);
  const size_t block = Target(s).block;
  for (size_t i = 0; i < generated.values.size(); i += block) {
    const std::span x = generated.values.subspan(i, block);
    const uint64_t bits = Mix(generated.bits, std::bit_cast<uint64_t>(x[0] + 8 * x[1] + 64 * x[2])),
                   at = bits / 8 % block;
    if (s[kData] == Data::sparse && bits % 4 == 0) {
      std::ranges::fill(x, bits % 8 == 0 ? 0 : 3);
      continue;
    }
    x[at] = quantizer.fit == Quantizer::kRange ? span - 4 : std::copysign(span, x[at]);
    if (quantizer.fit == Quantizer::kRange) x[(at + 1) % block] = -4;
  }
}

// Most of f32's range says little about a narrower format. So only one seed in eight uses all of
// it, and the others put their extreme and tiny values at the ends of f16's range.
void KeepWithinHalf(const Settings& s, const Generated& generated) {
  const reference::Precision &own = *generated.format.precision, &half = reference::kHalf;
  const bool has_scales = HasOwnScales(Target(s));
  const bool is_wide = own.max > half.max;
  for (double& x : generated.values) {
    if (s[kData] == Data::extremes && is_wide) x *= 0x1.2p-104;
    if (s[kData] == Data::tiny) x *= half.min_normal / own.min_normal * (has_scales ? 16 : 1);
    if (s[kData] == Data::special && has_scales)
      x = std::isfinite(x) ? std::clamp(x, -half.max / 2, half.max / 2) : 0;
  }
}

void AimAtTarget(const Settings& s, const Generated& generated) {
  if (!generated.format.is_float()) return;
  const Format& target = Target(s);
  if (s[kData] != Data::exact && s[kData] != Data::sparse) {
    const bool holds_any = target.is_float() && target.highest > reference::kHalf.max;
    if (!holds_any && s[kSeed] % 8 != 6) KeepWithinHalf(s, generated);
  } else if (const Quantizer* quantizer = reference::QuantizerOf(target)) {
    PlacePeaks(*quantizer, s, generated);
  } else if (target.is_float() &&
             target.precision->exact_integers < generated.format.precision->exact_integers) {
    PlaceOnTies(s, generated);
  }
}

void ConstrainConversion(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  rules.Require(
      IsDecodable(Source(s)), [&] { kInputType.Reset(s); },
      "input_type={} cannot be converted: it is no float, and has no scale for a tensor, a row or "
      "a block",
      Source(s).name);
  const Format& target = Target(s);
  rules.Require(
      target.scales == Format::kInBlocks ? reference::QuantizerOf(target) != nullptr
                                         : IsDecodable(target),
      [&] { kOutputType.Reset(s); }, "output_type={} has no defined rounding", target.name);
  rules.Require(
      Source(s).is_float() || Target(s).is_float() ||
          (Source(s).is_quantized() && Target(s).is_quantized()),
      [&] { kOutputType.Reset(s); }, "{} becomes {} only by way of a float", Source(s).name,
      target.name);
  const auto block = static_cast<int32_t>(std::max(Source(s).block, Target(s).block));
  RequireWholeBlocks(kShape, block, s, rules);
  RequirePermutation(kInputOrder, Rank(s[kShape]), Source(s).block > 1, s, rules);
}

Geometry Converted(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  const auto rows = [&](const Format& format) {
    return &format == &reference::kQd8 ? AlongRows(shape, 1) : Shape{};
  };
  const Shape in = rows(Source(s)), out = rows(Target(s));
  return {.shapes = {shape, in, in, shape, out, out},
          .orders = {MemoryOrder(s[kInputOrder], shape.rank)},
          .work_per_output = HasOwnScales(Target(s)) ? 4 : 1};
}

}  // namespace

Operator Convert() {
  Operand input = kInput;
  input.adapt = AimAtTarget;
  return OnViews({
      .name = "convert",
      .types = {Type::f32},
      .operands = {input,
                   kInputRowScales,
                   kInputRowZeroPoints,
                   kOutput,
                   {.name = "output_scales", .use = Operand::kOutput, .format = &reference::kF32},
                   {.name = "output_zero_points",
                    .use = Operand::kOutput,
                    .format = &reference::kS8}},
      .fields = Table({{kInputType, kOutputType}, ViewFields(), QuantizationFields()}),
      .constrain = ConstrainConversion,
      .geometry = Converted,
      .reference = reference::Convert(),
  });
}

}  // namespace lanefuzz::operators
