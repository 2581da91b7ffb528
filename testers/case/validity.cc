#include "testers/case/validity.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "testers/case/layout.h"
#include "testers/case/operator.h"

namespace lanefuzz {
namespace {

using namespace fields;

// An extent of 0 counts as 1, since a kernel may still loop over the other axes.
double CountPlaces(const Shape& shape) {
  double count = shape.rank > 0 ? 1 : 0;
  for (int axis = 0; axis < shape.rank; ++axis) count *= std::max<int64_t>(shape[axis], 1);
  return count;
}

bool TooLargeToLayOut(const Geometry& geometry) {
  return std::any_of(geometry.shapes.begin(), geometry.shapes.end(),
                     [](const Shape& shape) { return CountPlaces(shape) > kSizeLimit.elements; });
}

// A case written in C++ has not been through the parser, and geometry divides by some of these.
void RequireInLimits(const Field& field, const Settings& s) {
  for (int slot = 0; slot < field.Slots(); ++slot) {
    const double value = field.Get(s, slot);
    const bool inside = field.syntax == Field::kScale ? value > 0 && std::isfinite(value)
                        : field.IsReal()              ? value >= field.least && value <= field.most
                                                      : value >= field.min && value <= field.limit;
    if (!inside && value != field.Default(slot) && !field.IsEmpty(value))
      throw BadInput("{} cannot hold {}", field.name, value);
  }
}

void ConstrainFields(const Operator& op, Settings& s, const Rules& rules) {
  const Type type = s[kType], chosen = ChooseType(type, op.types);
  rules.Require(
      type == chosen, [&] { s.Set(kType, chosen); }, "{} has no type {}", op.name,
      PresetOf(type).name);
  for (const Field& field : op.fields) {
    if (field.syntax != Field::kSides) continue;
    const FieldOf<Sides> sides = field;
    rules.Require(
        s[sides].automatic == 0 || s[sides] == kAutomatic, [&] { s.Set(sides, kAutomatic); },
        "automatic padding or borders cannot have sides too");
  }
}

void ConstrainQuantization(const Operand& operand, Settings& s, const Rules& rules) {
  const Format& format = operand.FormatIn(s);
  const Field* const zero_point = operand.fields[Field::kZeroPoint];
  for (const Field* field : {zero_point, operand.fields[Field::kStep]}) {
    if (field == nullptr || format.is_quantized()) continue;
    rules.Require(
        field->IsDefault(s), [&] { field->Reset(s); }, "{} is for quantized types, not {}",
        field->name, format.name);
  }
  if (zero_point == nullptr || zero_point->IsDefault(s)) return;
  const auto value = static_cast<int32_t>(zero_point->Get(s));
  const auto lowest = static_cast<int32_t>(format.lowest);
  const auto mask = static_cast<int32_t>(format.highest - format.lowest);
  if (operand.is_factor && lowest < 0) {
    return rules.Require(
        value == 0, [&] { zero_point->Reset(s); }, "the {} of {} is 0", zero_point->name,
        format.name);
  }
  rules.Require(
      value >= lowest && value <= lowest + mask,
      [&] { zero_point->Set(s, 0, lowest + ((value - lowest) & mask)); },
      "{}={} is outside {}'s range of {} to {}", zero_point->name, value, format.name, lowest,
      lowest + mask);
}

void ConstrainClamps(const Format& format, Settings& s, const Rules& rules) {
  for (const auto& field : {std::cref(kOutputMin), std::cref(kOutputMax)}) {
    const double value = s[field.get()];
    if (format.is_float() || std::isinf(value)) continue;
    // Fuzzed clamps are 64ths around 0: count them as steps from the middle of the type.
    rules.Require(
        value == format.Nearest(value),
        [&] {
          s.Set(field.get(), format.Nearest(format.lowest + 128 + std::remainder(value * 64, 256)));
        },
        "{}={} is not a whole number from {} to {}", field.get().name, static_cast<float>(value),
        format.lowest, format.highest);
  }
  const float min = s[kOutputMin], max = s[kOutputMax];
  rules.Require(
      min <= max || min == kAutoMin || max == kAutoMax,
      [&] { s.Set(kOutputMin, max), s.Set(kOutputMax, min); },
      "output_min={} is above output_max={}", min, max);
}

// A kernel's domain asks for whole blocks, so only a case that no kernel takes loses its format.
// Returns whether it did.
bool ConstrainBlocks(const Operand& operand, const Shape& shape, const AxisOrder& order,
                     Settings& s, const Rules& rules) {
  const Field* field = operand.fields[Field::kFormat];
  const Format& format = operand.FormatIn(s);
  if (field == nullptr || format.block == 1 || shape.rank == 0) return false;
  const int last = shape.rank - 1;
  rules.Require(
      shape[last] % format.block == 0 && (order == AxisOrder{} || order[last] == last),
      [&] { field->Reset(s); },
      "{}={} needs the last axis of {} innermost in memory and a multiple of {}; it is {} long",
      field->name, format.name, operand.name, format.block, shape[last]);
  return &operand.FormatIn(s) != &format;
}

void ConstrainStride(const Operator& op, const Field& field, const Geometry& geometry, Settings& s,
                     const Rules& rules) {
  const double stride = field.Get(s);
  if (stride == 0) return;
  const TensorDescriptor tensor = Describe(op, s, geometry, field.operand);
  if (tensor.rank() == 0) return;
  const int64_t dense = tensor.DenseStride(AxisOf(field, geometry)) / tensor.stride(0);
  rules.Require(
      stride >= dense, [&] { field.Set(s, 0, std::min<double>(dense + stride, field.limit)); },
      "{}={} would overlap: the dense stride is {}", field.name, stride, dense);
}

void ConstrainAlignment(const Field& field, uint32_t least, Settings& s, const Rules& rules) {
  const uint32_t bytes = field.Bits(s, 0);
  rules.Require(
      bytes == 0 || (std::has_single_bit(bytes) && bytes >= least),
      [&] { field.Set(s, 0, bytes < least ? least : least << bytes % 4); },
      "{}={} is not a power of two of at least {}", field.name, bytes, least);
}

void ConstrainElements(const Operand& operand, const Shape& shape, Settings& s,
                       const Rules& rules) {
  const Field& field = *operand.fields[Field::kData];
  Elements& elements = field.ElementsOf(s);
  if (elements.empty()) return;
  const Format& format = operand.FormatIn(s).stored();
  const auto count = static_cast<int64_t>(
      std::min(CountElements(StoredShape(shape, operand.FormatIn(s))), 0x1p62));
  rules.Require(
      count > 0, [&] { elements.clear(); }, "{} is given, but the case has no {}", field.name,
      operand.name);
  for (Element& e : elements) {
    rules.Require(
        e.index >= 0 && e.index < count, [&] { e.index %= count; },
        "{} has an element {}, but the tensor has only {}", field.name, e.index, count);
    rules.Require(
        operand.Takes(e.value), [&] { e.value = operand.Within(e.value, format); },
        "{} holds {}, which is not from {} to {}", field.name, e.value, operand.least,
        operand.most);
    rules.Require(
        format.is_float() || e.value == format.Nearest(e.value),
        [&] { e.value = format.Nearest(e.value); },
        "{} holds {}, which is not a whole number from {} to {}", field.name, e.value,
        format.lowest, format.highest);
  }
  const auto sort = [&] {
    std::stable_sort(elements.begin(), elements.end(),
                     [](auto& a, auto& b) { return a.index < b.index; });
    const auto same_index = [](auto& a, auto& b) { return a.index == b.index; };
    elements.erase(std::unique(elements.begin(), elements.end(), same_index), elements.end());
  };
  const auto out_of_order = [](auto& a, auto& b) { return a.index >= b.index; };
  rules.Require(
      std::adjacent_find(elements.begin(), elements.end(), out_of_order) == elements.end(), sort,
      "the indices of {} must rise", field.name);
}

void Constrain(const Operator& op, Settings& s, const Rules& rules) {
  ConstrainFields(op, s, rules);
  op.constrain(s, rules);
  const Geometry geometry = op.geometry(s);
  for (size_t i = 0; i < op.operands.size(); ++i) {
    // Which operands there are may depend on a format.
    if (ConstrainBlocks(op.operands[i], geometry.shapes[i], geometry.orders[i], s, rules))
      return Constrain(op, s, rules);
    ConstrainQuantization(op.operands[i], s, rules);
    if (const Field& field = *op.operands[i].fields[Field::kAlignment]; field.Bits(s, 0) != 0)
      ConstrainAlignment(field, reference::AlignmentOf(op.operands[i].FormatIn(s)), s, rules);
  }
  ConstrainAlignment(kScratchAlignment, 1, s, rules);
  ConstrainClamps(op.output().FormatIn(s), s, rules);
  if (TooLargeToLayOut(geometry)) return;  // whoever asked will refuse it or trim it
  for (size_t i = 0; i < op.operands.size(); ++i) {
    const Operand& operand = op.operands[i];
    for (const Field* field :
         {operand.fields[Field::kStride], operand.fields[Field::kBatchStride]}) {
      if (field != nullptr) ConstrainStride(op, *field, geometry, s, rules);
    }
    if (i < op.first_output) ConstrainElements(operand, geometry.shapes[i], s, rules);
  }
}

}  // namespace

CaseSize Measure(const Case& c) {
  const Operator& op = *c.op;
  CaseSize size;
  for (const Settings& s : c.setups) {
    const Geometry geometry = op.geometry(s);
    const bool can_lay_out = !TooLargeToLayOut(geometry);
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const double elements = CountPlaces(geometry.shapes[i]);
      const bool is_output = i >= op.first_output;
      size.elements += elements;
      if (is_output) size.work += elements * geometry.work_per_output * s[kRuns];
      // The other buffers have no gaps, so their elements already count them.
      if (can_lay_out &&
          (i == 0 || is_output || op.operands[i].fields[Field::kStride] != nullptr)) {
        const TensorDescriptor tensor = Describe(op, s, geometry, i);
        size.bytes += tensor.TotalSize();
        size.memory += tensor.Footprint();
      }
    }
    const lf_size window = geometry.params.kernel;
    size.taps = std::max(
        size.taps, CountRows(geometry.shapes[op.first_output]) * window.height * window.width);
  }
  return size;
}

void Validate(const Case& c) {
  if (c.setups.empty() || c.setups.size() > kMaxSetups) {
    throw BadInput("a case has 1 to {} set-ups", kMaxSetups);
  }
  for (size_t i = 0; i < c.setups.size(); ++i) {
    Settings setup = c.setups[i];
    for (const Field& field : c.op->fields) {
      RequireInLimits(field, setup);
      if (!field.Has(Field::kPerSetup) && !field.Equal(setup, c.setups[0])) {
        throw BadInput("{} is fixed when the operator is created; it cannot change after 'then'",
                       field.name);
      }
    }
    try {
      Constrain(*c.op, setup, Rules(Rules::kRefuse));
    } catch (const BadInput& error) {
      throw i == 0 ? error : BadInput("in set-up {}: {}", i + 1, error.what());
    }
  }
  const CaseSize size = Measure(c);
  const auto require = [](double value, double limit, std::string_view what) {
    if (value > limit)
      throw BadInput("the case is too large: {:.0f} {}, and the limit is {:.0f}", value, what,
                     limit);
  };
  require(size.elements, kSizeLimit.elements, "elements in its tensors");
  require(size.memory, kSizeLimit.memory, "bytes in its buffers");
  require(size.bytes, kSizeLimit.bytes, "bytes that its buffers span");
  require(size.work, kSizeLimit.work, "multiply-adds");
  require(size.taps, kSizeLimit.taps, "taps in all its windows");
}

void Repair(Case& c) {
  for (Settings& setup : c.setups) Constrain(*c.op, setup, Rules(Rules::kRepair));
  // A set-up that could be mended only in a field that it cannot change repeats the first.
  for (Settings& setup : std::span(c.setups).subspan(1)) {
    const auto is_broken = [&](const Field& field) {
      return !field.Has(Field::kPerSetup) && !field.Equal(setup, c.setups[0]);
    };
    if (std::ranges::any_of(c.op->fields, is_broken)) setup = c.setups[0];
  }
}

}  // namespace lanefuzz
