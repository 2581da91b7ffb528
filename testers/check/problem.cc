#include "testers/check/problem.h"

#include <algorithm>
#include <cmath>

#include "reference/lanes.h"
#include "reference/output.h"
#include "reference/survey.h"
#include "reference/vectorized.h"
#include "testers/case/facts.h"
#include "testers/case/layout.h"
#include "testers/check/contract.h"
#include "testers/check/sentinel.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

// Those below it tell the operands apart.
constexpr uint64_t kFirstChannelStream = 5;

lf_params MakeParams(const Case& c, size_t setup, const Geometry& geometry,
                     std::vector<lf_field>& own) {
  const Operator& op = *c.op;
  const Settings& s = c.setups[setup];
  own.clear();
  for (const Field& field : op.fields) {
    if (field.tag <= fields::kLastUnmarkedTag || field.aspect != Field::kNone ||
        field.Has(Field::kOfHost))
      continue;
    lf_field& made = own.emplace_back(lf_field{field.name.data()});
    for (int slot = 0; slot < field.Slots(); ++slot) {
      made.value[slot] = field.resolve != nullptr ? field.resolve(field, slot, Facts(c, setup))
                                                  : field.Get(s, slot);
    }
    if (field.syntax == Field::kChoice) made.choice = field.choices[field.Bits(s, 0)].data();
  }
  // Rounding is monotone, so rounding a clamp is the same as rounding what it gives.
  const auto clamp = [&](const Field& field) {
    const double value = field.IsAutoClamp(field.Get(s)) ? field.Default() : field.Get(s);
    return static_cast<float>(op.output().FormatIn(s).stored().Nearest(value));
  };
  lf_params params = geometry.params;
  params.struct_size = sizeof params;
  params.type = static_cast<lf_type>(s[fields::kType]);
  params.output_min = clamp(fields::kOutputMin);
  params.output_max = clamp(fields::kOutputMax);
  params.threads = s[fields::kThreads];
  params.fields = own.data();
  params.field_count = own.size();
  return params;
}

size_t CountChannels(const Operand& operand, const Shape& shape) {
  return shape[operand.channel_axis + (operand.channel_axis < 0 ? shape.rank : 0)];
}

// The format of what multiplies an input, if anything does.
const Format* FactorFormat(const Operator& op, const Settings& s) {
  const auto factor = std::ranges::find_if(op.operands, &Operand::is_factor);
  return factor != op.operands.end() ? &factor->FormatIn(s) : nullptr;
}

void Summarize(const Shape& shape, std::span<const Allowed> allowed, Expectation& e) {
  const auto [flags, clamped, uninformative, non_finite] =
      reference::Vectorized([=]<size_t kLanes>() {
        using Lanes = reference::AllowedLanes<kLanes>;
        typename Lanes::Masks any = 0, on_clamp = 0, vague = 0, unbounded = 0;  // true is -1
        Lanes::ForEach(allowed, [&](size_t, const Lanes& a) __attribute__((always_inline)) {
          any |= a.flags;
          on_clamp -= (a.flags & int{Allowed::kClamped}) != 0;
          vague -= (a.flags & (Allowed::kClamped | Allowed::kUnchecked)) != 0;
          unbounded |=
              ~__builtin_convertvector(__builtin_elementwise_abs(a.exact) < kInf, decltype(any));
        });
        return std::tuple(__builtin_reduce_or(any), __builtin_reduce_add(on_clamp),
                          __builtin_reduce_add(vague), __builtin_reduce_or(unbounded));
      });
  const auto like_first = [&](const Allowed& a) {
    return a.low == allowed[0].low && a.high == allowed[0].high;
  };
  e.weak = 2 * uninformative > std::ssize(allowed) ||
           (allowed.size() > 1 && std::all_of(allowed.begin(), allowed.end(), like_first));
  e.observations = e.unchecked = 0;
  if ((flags & Allowed::kUnchecked) != 0) {
    e.unchecked = kSomeOutput;
    if ((allowed.front().flags & Allowed::kUnchecked) != 0) e.unchecked |= kFirstOutput;
    if ((allowed.back().flags & Allowed::kUnchecked) != 0) e.unchecked |= kLastOutput;
  }
  if (clamped > 0 && clamped < std::ssize(allowed)) e.observations |= kClampBindsOnPart;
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
  ChooseQuantization();
  try {
    for (size_t i = 0; i < c.setups.size(); ++i) Evaluate(i);
  } catch (const ReferenceFailure&) {
    case_ = {};
    throw;
  }
  if (format(c.op->first_output).is_quantized()) ChooseOutputScale();
  ChooseClamps();
}

void Problem::ChooseQuantization() {
  const Settings& s = case_.setups[0];
  for (size_t i = 0; i < case_.op->operands.size(); ++i) {
    const Operand& operand = case_.op->operands[i];
    const Format& format = operand.FormatIn(s);
    Quantization& q = quantization_[i] = {};
    if (operand.like >= 0) q = quantization_[operand.like];
    if (!format.is_quantized() || operand.like >= 0) continue;
    const AutoQuantization automatic = case_.op->auto_quantization(s);
    const bool is_output = operand.use == Operand::kOutput;
    q.scale = static_cast<float>(operand.Get(Field::kStep, s));
    if (q.scale == 0 && is_output) q.scale = automatic.output_scale;
    if (q.scale == 0) {
      q.scale = Mantissa(s, operand.stream) *
                (operand.use == Operand::kInput ? automatic.input_scale : kAutoScale);
    }
    q.zero_point = static_cast<int32_t>(operand.Get(Field::kZeroPoint, s, kAutoZeroPoint));
    if (q.zero_point == kAutoZeroPoint && is_output) q.zero_point = automatic.output_zero_point;
    if (q.zero_point == kAutoZeroPoint)
      q.zero_point = static_cast<int32_t>(format.lowest + format.highest + 1) / 2;
    if (format.scales != Format::kPerChannel) continue;
    for (const Stage& stage : std::span(stages_).first(case_.setups.size())) {
      const size_t channels = CountChannels(operand, stage.geometry.shapes[i]);
      q.channel_scales.resize(std::max(q.channel_scales.size(), channels));
    }
    for (size_t channel = 0; channel < q.channel_scales.size(); ++channel) {
      // Where the mantissa is 1, alternate channels are halved instead, so that they still differ.
      const float mantissa = Mantissa(s, kFirstChannelStream + channel);
      q.channel_scales[channel] = q.scale * (mantissa == 1 && channel % 2 == 0 ? 1 : mantissa / 2);
    }
  }
}

void Problem::Generate(size_t setup, size_t index) {
  const Operand& operand = case_.op->operands[index];
  Stage& stage = stages_[setup];
  const Format& format = *stage.operands[index].format;
  const Shape& shape = stage.geometry.shapes[index];
  const int32_t zero_point = quantization_[index].zero_point;
  const IntegerRange range =
      operand.is_factor && format.is_quantized() ? weight_range_ : IntegerRange{};
  auto& [values, packed, decoded, magnitudes] = stage.tensors[index];
  const Settings& s = case_.setups[setup];
  const Format* factor = index == 0 ? FactorFormat(*case_.op, s) : nullptr;
  GenerateValues(s, {operand, format, setup, zero_point, range, factor}, shape, values);
  packed.resize(values.size() * format.stored().bytes);
  format.stored().pack(values, zero_point, packed.data());
  decoded.resize(format.decode != nullptr ? shape.Elements() : 0);
  magnitudes.resize(decoded.size());
  if (decoded.empty()) return;
  Watched(kTheReference, setup, [&] {
    for (size_t i = 0, at = 0; i < decoded.size(); i += format.block, at += format.bytes)
      format.decode(&packed[at], &decoded[i], &magnitudes[i]);
  });
}

void Problem::Evaluate(size_t setup) {
  const Operator& op = *case_.op;
  const Settings& s = case_.setups[setup];
  Stage& stage = stages_[setup];
  reference::Operands& operands = stage.operands;
  operands.params = MakeParams(case_, setup, stage.geometry, stage.fields);
  operands.first_output = op.first_output;
  operands.count = op.operands.size();
  stage.sample =
      s[fields::kSampled] != 0 ? SampleRows(stage.geometry, op.first_output) : RowFlags();
  operands.sample = stage.sample;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    const Quantization& q = quantization_[i];
    reference::Operand& operand = operands.all[i] = {.shape = stage.geometry.shapes[i],
                                                     .format = &op.operands[i].FormatIn(s),
                                                     .zero_point = q.zero_point,
                                                     .scale = q.scale,
                                                     .channel_scales = q.channel_scales};
    if (!q.channel_scales.empty())
      operand.channel_scales =
          operand.channel_scales.first(CountChannels(op.operands[i], operand.shape));
    if (i >= op.first_output) continue;
    if (setup == 0 || op.operands[i].use == Operand::kInput) Generate(setup, i);
    const Tensor& made = tensor(setup, i);
    operand.values = made.decoded.empty() ? made.values : made.decoded;
    operand.magnitudes = made.magnitudes;
    operand.bytes = made.packed;
  }
  stage.expectation_contract.reset();
  activity.setup = static_cast<int>(setup);
  // A declared operator has its reference only where its plug-in is loaded.
  if (op.reference.evaluate) op.reference.evaluate(operands, stage.exact);
}

// The finest scale with the seed's mantissa at which no result leaves the output type. It moves
// only by powers of two as the shape changes, so most rounding faults survive shrinking.
void Problem::ChooseOutputScale() {
  const Settings& s = case_.setups[0];
  const size_t index = case_.op->first_output;
  Quantization& output = quantization_[index];
  if (case_.op->output().Get(Field::kStep, s) != 0 || case_.op->output().like >= 0 ||
      case_.op->auto_quantization(s).output_scale != 0)
    return;
  double lowest = 0, highest = 0;
  for (const Stage& stage : std::span(stages_).first(case_.setups.size())) {
    const auto [min, max] = reference::RangeOf(stage.exact.value);
    lowest = std::min(lowest, min * stage.exact.unit);
    highest = std::max(highest, max * stage.exact.unit);
  }
  // A zero point near an end of the type leaves no room on that side, whatever the scale.
  constexpr double kLeastRoom = 32;
  const double needed =
      std::max(-lowest / std::max(output.zero_point - format(index).lowest - 1, kLeastRoom),
               highest / std::max(format(index).highest - output.zero_point - 1, kLeastRoom));
  double scale = Mantissa(s, case_.op->output().stream);
  // Results that are all zero suit any scale, so they get one that gives a moderate multiplier.
  scale = std::ldexp(scale, std::ilogb((needed > 0 ? needed : stages_[0].exact.unit) / scale) + 1);
  // The finest scale makes small whole numbers whole outputs; a coarser one makes them ties.
  if (s[fields::kData] == Data::exact || s[fields::kData] == Data::sparse)
    scale = std::ldexp(scale, s[fields::kSeed] % 4 * 2);
  // Only an explicit scale asks for a multiplier that leaves nothing of an int32 sum.
  while (scale > 0x1p30 * stages_[0].exact.unit) scale /= 2;
  output.scale = static_cast<float>(std::clamp(scale, 0x1p-100, 0x1p100));
  for (Stage& stage : stages_) stage.operands.all[index].scale = output.scale;
}

// An automatic clamp cuts off about an eighth of the first set-up's outputs, judging by a sample.
void Problem::ChooseClamps() {
  const Settings& s = case_.setups[0];
  const bool auto_min = s[fields::kOutputMin] == kAutoMin,
             auto_max = s[fields::kOutputMax] == kAutoMax;
  if (!auto_min && !auto_max) return;
  Stage& first = stages_[0];
  std::vector<Allowed>& allowed = first.expectation.allowed;
  allowed.resize(first.exact.value.size());
  case_.op->reference.allow(first.operands, first.exact, {}, allowed);
  if (!first.sample.empty()) allowed = InSample(first.sample, allowed);
  float min = first.operands.params.output_min, max = first.operands.params.output_max;
  std::array<float, 24> sample{};
  size_t count = 0;
  for (size_t i = 0; i < std::min(allowed.size(), sample.size()); ++i) {
    const Allowed& a = allowed[allowed.size() > sample.size() ? Mix(0, i) % allowed.size() : i];
    const auto value = static_cast<float>(format(case_.op->first_output).Nearest(a.exact));
    if (value > min && value < max) sample[count++] = value;
  }
  if (count == 0) return;
  std::sort(sample.begin(), sample.begin() + count);
  const size_t cut = (count + 4) / 9;
  // A clamp that would leave a single value is left out.
  if (auto_min && sample[cut] < sample[count - 1]) min = sample[cut];
  const float upper = sample[count - 1 - cut];
  if (auto_max && upper > std::max(min, sample[0])) max = upper;
  for (Stage& stage : stages_) {
    stage.operands.params.output_min = min;
    stage.operands.params.output_max = max;
  }
}

const Expectation& Problem::Expect(size_t setup, const lf_contract& contract) {
  Stage& stage = stages_[setup];
  if (!stage.expectation_contract || !HaveSameNumerics(*stage.expectation_contract, contract)) {
    std::vector<Allowed>& allowed = stage.expectation.allowed;
    allowed.resize(stage.exact.value.size());
    AllowUnder(case_.op->reference, stage.operands, stage.exact, contract, allowed);
    const Shape& shape = stage.operands.output().shape;
    if (stage.sample.empty()) {
      Summarize(shape, allowed, stage.expectation);
    } else {
      ExcuseOtherRows(stage.sample, allowed);
      Summarize(shape, InSample(stage.sample, allowed), stage.expectation);
    }
    stage.expectation_contract = contract;
  }
  return stage.expectation;
}

std::vector<Allowed> Problem::AllowedIn(const RowFlags& sample, size_t setup,
                                        const lf_contract& contract) const {
  reference::Operands operands = stages_[setup].operands;
  operands.sample = sample;
  reference::Exact exact;
  case_.op->reference.evaluate(operands, exact);
  std::vector<Allowed> allowed(exact.value.size());
  AllowUnder(case_.op->reference, operands, exact, contract, allowed);
  ExcuseOtherRows(sample, allowed);
  return allowed;
}

}  // namespace lanefuzz
