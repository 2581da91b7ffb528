#include "testers/check/problem.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "reference/survey.h"
#include "reference/vectorized.h"
#include "testers/case/layout.h"
#include "testers/case/random.h"
#include "testers/check/verdict.h"
#include "testers/tensor/element.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

// In [1, 2). Small whole numbers get 1, so that their outputs land on exact ties; other data gets
// a full mantissa, or for some seeds one next to a power of two.
float Mantissa(const Setup& s, uint64_t salt) {
  if (s.data == Data::exact || s.data == Data::sparse) return 1;
  constexpr uint32_t kMask = (1 << 23) - 1;
  const auto bits = static_cast<uint32_t>(Mix(Mix(s.seed, salt), kRoles));
  return std::bit_cast<float>(0x3f800000 | ((s.seed % 8 == 7 ? bits % 8 - 4 : bits) & kMask));
}

lf_params MakeParams(const Setup& s, const Geometry& g) {
  const lf_element element = ElementOf(s.type, kOutput);
  const bool all_rows = s.row_range == Range{};
  return {
      .struct_size = sizeof(lf_params),
      .type = static_cast<lf_type>(s.type),
      .layout = static_cast<lf_layout>(s.layout),
      .kernel = {s.kernel.h, s.kernel.w},
      .stride = {s.stride.h, s.stride.w},
      .dilation = {s.dilation.h, s.dilation.w},
      .padding = {g.padding.top, g.padding.right, g.padding.bottom, g.padding.left},
      .same_padding = s.padding.automatic != 0,
      .transposed_weights = s.transposed_weights != 0,
      .count_padding = s.count_padding != 0,
      .groups = s.groups,
      .depth_multiplier = s.depth_multiplier,
      .adjustment = {s.adjustment.h, s.adjustment.w},
      .row_begin = s.row_range.begin,
      .row_end = all_rows ? static_cast<int32_t>(g.shapes[kOutput][1]) : s.row_range.end,
      // Rounding is monotone, so rounding a clamp is the same as rounding what it gives.
      .output_min =
          static_cast<float>(Nearest(element, s.output_min == kAutoMin ? -kInf : s.output_min)),
      .output_max =
          static_cast<float>(Nearest(element, s.output_max == kAutoMax ? kInf : s.output_max)),
      .threads = s.threads,
  };
}

// The parts of a contract that allowed values depend on.
auto Numerics(const lf_contract& c) {
  return std::tie(c.accumulator, c.requantization, c.nan, c.padding, c.empty_window,
                  c.flushes_denormals, c.orders_zeros, c.skips_zeros, c.extra_error);
}

void Summarize(const Shape& shape, Expectation& e) {
  const std::vector<Allowed>& allowed = e.allowed;
  const auto [flags, clamped, uninformative, non_finite] = reference::Vectorized([&] {
    uint32_t any = 0, on_clamp = 0, vague = 0, unbounded = 0;
    for (const Allowed& a : allowed) {
      any |= a.flags;
      on_clamp += (a.flags & Allowed::kClamped) != 0 ? 1 : 0;
      vague += (a.flags & (Allowed::kClamped | Allowed::kUnchecked)) != 0 ? 1 : 0;
      unbounded += std::abs(a.exact) < kInf ? 0 : 1;
    }
    return std::array{any, on_clamp, vague, unbounded};
  });
  const auto like_first = [&](const Allowed& a) {
    return a.low == allowed[0].low && a.high == allowed[0].high;
  };
  e.weak = 2 * uninformative > allowed.size() ||
           (allowed.size() > 1 && std::all_of(allowed.begin(), allowed.end(), like_first));
  e.observations = 0;
  if (clamped > 0 && clamped < allowed.size()) e.observations |= kClampBindsOnPart;
  if ((flags & Allowed::kTie) != 0) e.observations |= kExactTie;
  if (non_finite == 0) return;
  e.observations |= kNonFiniteOutput;
  const auto channels = static_cast<size_t>(shape[shape.rank - 1]);
  for (size_t i = channels - 1; channels > 1 && i < allowed.size(); i += channels) {
    if (!std::isfinite(allowed[i].exact)) e.observations |= kNonFiniteInTail;
  }
}

}  // namespace

void Problem::Prepare(const Case& c, const IntegerRange& weight_range) {
  if (c == case_ && weight_range == weight_range_) return;
  case_ = c;
  weight_range_ = weight_range;
  stages_.resize(std::max(stages_.size(), c.setups.size()));
  for (size_t i = 0; i < c.setups.size(); ++i) stages_[i].geometry = c.op->geometry(c.setups[i]);
  ChooseInputQuantization();
  for (size_t i = 0; i < c.setups.size(); ++i) Evaluate(i);
  if (IsQuantized(c.type())) ChooseOutputScale();
  ChooseClamps();
}

void Problem::ChooseInputQuantization() {
  quantization_ = {};
  const Setup& s = case_.setups[0];
  if (!IsQuantized(s.type)) return;
  const auto choose = [&](Role role, int32_t zero_point, float scale) {
    const bool symmetric = role == kWeights && s.type != Type::qu8;
    quantization_[role] = {
        .scheme = symmetric ? Quantization::kSymmetric : Quantization::kAsymmetric,
        .scale = scale != 0 ? scale : Mantissa(s, role) * kAutoScale,
        .zero_point = zero_point != kAutoZeroPoint ? zero_point
                      : s.type == Type::qu8        ? 128
                                                   : 0,
    };
  };
  const AutoQuantization automatic = case_.op->auto_quantization(s);
  choose(kInput, s.input_zero_point,
         s.input_scale != 0 ? s.input_scale : Mantissa(s, kInput) * automatic.input_scale);
  choose(kInput2, s.input2_zero_point, s.input2_scale);
  choose(kWeights, s.weight_zero_point, s.weight_scale);
  choose(kOutput,
         s.output_zero_point != kAutoZeroPoint ? s.output_zero_point : automatic.output_zero_point,
         s.output_scale != 0 ? s.output_scale : automatic.output_scale);
  if (s.type != Type::qc8) return;
  Quantization& weights = quantization_[kWeights];
  weights.scheme = Quantization::kPerChannel;
  weights.channel_scales.resize(stages_[0].geometry.shapes[kOutput][3]);
  for (size_t channel = 0; channel < weights.channel_scales.size(); ++channel) {
    // Where the mantissa is 1, alternate channels are halved instead, so that they still differ.
    const float mantissa = Mantissa(s, kRoles + channel);
    weights.channel_scales[channel] =
        weights.scale * (mantissa == 1 && channel % 2 == 0 ? 1 : mantissa / 2);
  }
}

void Problem::Evaluate(size_t setup) {
  const Setup& s = case_.setups[setup];
  Stage& stage = stages_[setup];
  reference::Operands& operands = stage.operands;
  operands.params = MakeParams(s, stage.geometry);
  reference::Operand* const by_role[] = {&operands.input, &operands.input2, &operands.weights,
                                         &operands.bias, &operands.output};
  for (const Role role : {kInput, kInput2, kWeights, kBias, kOutput}) {
    const Quantization& q = quantization_[role];
    const Shape& shape = stage.geometry.shapes[role];
    *by_role[role] = {shape, {}, q.zero_point, q.scale, q.channel_scales};
    if (role == kOutput) continue;
    const size_t owner = role == kWeights || role == kBias ? 0 : setup;
    if (owner == setup) {
      const lf_element element = ElementOf(s.type, role);
      const IntegerRange range =
          role == kWeights && !IsFloat(element) ? weight_range_ : IntegerRange{};
      GenerateValues(s, {role, element, setup, q.zero_point, range}, shape, stage.values[role]);
      stage.packed[role].resize(stage.values[role].size() * SizeOf(element));
      Pack(element, stage.values[role], q.zero_point, stage.packed[role].data());
    }
    by_role[role]->values = stages_[owner].values[role];
  }
  case_.op->reference->evaluate(operands, stage.exact);
  stage.expectation_contract.reset();
}

// The finest scale with the seed's mantissa at which no result leaves the output type. It moves
// only by powers of two as the shape changes, so most rounding faults survive shrinking.
void Problem::ChooseOutputScale() {
  const Setup& s = case_.setups[0];
  Quantization& output = quantization_[kOutput];
  if (s.output_scale != 0 || case_.op->auto_quantization(s).output_scale != 0) return;
  double lowest = 0, highest = 0;
  for (const Stage& stage : std::span(stages_).first(case_.setups.size())) {
    const auto [min, max] = reference::RangeOf(stage.exact.value);
    lowest = std::min(lowest, min * stage.exact.unit);
    highest = std::max(highest, max * stage.exact.unit);
  }
  // A zero point near an end of the type leaves no room on that side, whatever the scale.
  constexpr double kLeastRoom = 32;
  const lf_element element = ElementOf(s.type, kOutput);
  const double needed =
      std::max(-lowest / std::max(output.zero_point - Lowest(element) - 1, kLeastRoom),
               highest / std::max(Highest(element) - output.zero_point - 1, kLeastRoom));
  double scale = Mantissa(s, kOutput);
  // Results that are all zero suit any scale, so they get one that gives a moderate multiplier.
  scale = std::ldexp(scale, std::ilogb((needed > 0 ? needed : stages_[0].exact.unit) / scale) + 1);
  // The finest scale makes small whole numbers whole outputs; a coarser one makes them ties.
  if (s.data == Data::exact || s.data == Data::sparse) scale = std::ldexp(scale, s.seed % 4 * 2);
  // Only an explicit scale asks for a multiplier that leaves nothing of an int32 sum.
  while (scale > 0x1p30 * stages_[0].exact.unit) scale /= 2;
  output.scale = static_cast<float>(std::clamp(scale, 0x1p-100, 0x1p100));
  for (Stage& stage : stages_) stage.operands.output.scale = output.scale;
}

// An automatic clamp cuts off about an eighth of the first set-up's outputs, judging by a sample.
void Problem::ChooseClamps() {
  const Setup& s = case_.setups[0];
  if (s.output_min != kAutoMin && s.output_max != kAutoMax) return;
  Stage& first = stages_[0];
  std::vector<Allowed>& allowed = first.expectation.allowed;
  case_.op->reference->allow(first.operands, first.exact, {}, allowed);
  float min = first.operands.params.output_min, max = first.operands.params.output_max;
  std::array<float, 24> sample{};
  size_t count = 0;
  for (size_t i = 0; i < std::min(allowed.size(), sample.size()); ++i) {
    const Allowed& a = allowed[allowed.size() > sample.size() ? Mix(0, i) % allowed.size() : i];
    const auto value = static_cast<float>(Nearest(ElementOf(s.type, kOutput), a.exact));
    if (value > min && value < max) sample[count++] = value;
  }
  if (count == 0) return;
  std::sort(sample.begin(), sample.begin() + count);
  const size_t cut = (count + 4) / 9;
  // A clamp that would leave a single value is left out.
  if (s.output_min == kAutoMin && sample[cut] < sample[count - 1]) min = sample[cut];
  const float upper = sample[count - 1 - cut];
  if (s.output_max == kAutoMax && upper > std::max(min, sample[0])) max = upper;
  for (Stage& stage : stages_) {
    stage.operands.params.output_min = min;
    stage.operands.params.output_max = max;
  }
}

const Expectation& Problem::Expect(size_t setup, const lf_contract& contract) {
  Stage& stage = stages_[setup];
  if (!stage.expectation_contract || Numerics(*stage.expectation_contract) != Numerics(contract)) {
    case_.op->reference->allow(stage.operands, stage.exact, contract, stage.expectation.allowed);
    Summarize(stage.geometry.shapes[kOutput], stage.expectation);
    stage.expectation_contract = contract;
  }
  return stage.expectation;
}

}  // namespace lanefuzz
