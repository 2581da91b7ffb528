#include "testers/case/validity.h"

#include <algorithm>
#include <cmath>

#include "testers/case/fields.h"
#include "testers/case/layout.h"
#include "testers/case/operator.h"
#include "testers/tensor/element.h"

namespace lanefuzz {
namespace {

std::string_view TypeName(const Setup& s) { return fields::kTypeNames[static_cast<int>(s.type)]; }

bool TooLargeToLayOut(const Geometry& geometry) {
  return std::any_of(geometry.shapes.begin(), geometry.shapes.end(),
                     [](const Shape& shape) { return CountElements(shape) > kSizeLimit.elements; });
}

// A case written in C++ has not been through the parser, and geometry divides by some of these.
void RequireInLimits(const Field& field, const Setup& s) {
  if (field.syntax == Field::kClamp) return;
  for (int slot = 0; slot < field.Slots(); ++slot) {
    const double value = field.Get(s, slot);
    const bool inside = field.syntax == Field::kScale ? value > 0 && std::isfinite(value)
                                                      : value >= field.min && value <= field.limit;
    if (!inside && value != field.Default(slot))
      throw BadInput("{} cannot hold {}", field.name, value);
  }
}

void ConstrainFields(const Operator& op, Setup& s, const Rules& rules) {
  rules.Require(
      std::find(op.types.begin(), op.types.end(), s.type) != op.types.end(),
      [&] { s.type = op.types[static_cast<size_t>(s.type) % op.types.size()]; },
      "{} has no type {}", op.name, TypeName(s));
  for (const Field& field : op.fields) {
    if (field.Has(Field::kQuantized) && !IsQuantized(s.type)) {
      rules.Require(
          field.IsDefault(s), [&] { field.Reset(s); }, "{} is for quantized types, not {}",
          field.name, TypeName(s));
    }
  }
  for (Sides* sides : {&s.padding, &s.border}) {
    rules.Require(
        sides->automatic == 0 || *sides == kAutomatic, [&] { *sides = kAutomatic; },
        "automatic padding or borders cannot have sides too");
  }
}

void ConstrainZeroPoints(Setup& s, const Rules& rules) {
  if (!IsQuantized(s.type)) return;
  rules.Require(
      s.type == Type::qu8 || s.weight_zero_point == kAutoZeroPoint || s.weight_zero_point == 0,
      [&] { s.weight_zero_point = kAutoZeroPoint; }, "the weight_zero_point of {} is 0",
      TypeName(s));
  const auto lowest = static_cast<int32_t>(Lowest(ElementOf(s.type, kInput)));
  for (const Field* field : {&fields::kInputZeroPoint, &fields::kInput2ZeroPoint,
                             &fields::kWeightZeroPoint, &fields::kOutputZeroPoint}) {
    const auto value = static_cast<int32_t>(field->Get(s));
    rules.Require(
        value == kAutoZeroPoint || (value >= lowest && value <= lowest + 255),
        [&] { field->Set(s, 0, lowest + ((value - lowest) & 255)); },
        "{}={} is outside {}'s range of {} to {}", field->name, value, TypeName(s), lowest,
        lowest + 255);
  }
}

void ConstrainClamps(Setup& s, const Rules& rules) {
  const lf_element element = ElementOf(s.type, kOutput);
  for (const Field* field : {&fields::kOutputMin, &fields::kOutputMax}) {
    const double value = field->Get(s);
    if (IsFloat(element) || std::isinf(value)) continue;
    // Fuzzed clamps are 64ths around 0: count them as steps from the middle of the type.
    rules.Require(
        value == Nearest(element, value),
        [&] {
          field->Set(s, 0,
                     Nearest(element, Lowest(element) + 128 + std::remainder(value * 64, 256)));
        },
        "{}={} is not a whole number from {} to {}", field->name, static_cast<float>(value),
        Lowest(element), Highest(element));
  }
  rules.Require(
      s.output_min <= s.output_max || s.output_min == kAutoMin || s.output_max == kAutoMax,
      [&] { std::swap(s.output_min, s.output_max); }, "output_min={} is above output_max={}",
      s.output_min, s.output_max);
}

void ConstrainStride(const Field& field, Role role, int axis, const Geometry& geometry, Setup& s,
                     const Rules& rules) {
  const double stride = field.Get(s);
  if (stride == 0) return;
  const TensorDescriptor tensor = Describe(s, geometry, role);
  const int64_t dense = tensor.DenseStride(axis) / tensor.stride(0);
  rules.Require(
      stride >= dense, [&] { field.Set(s, 0, std::min<double>(dense + stride, field.limit)); },
      "{}={} would overlap: the dense stride is {}", field.name, stride, dense);
}

void ConstrainElements(const Field& field, const Shape& shape, Setup& s, const Rules& rules) {
  Elements& elements = field.ElementsOf(s);
  if (elements.empty()) return;
  const auto count = static_cast<int64_t>(std::min(CountElements(shape), 0x1p62));
  rules.Require(
      count > 0, [&] { elements.clear(); }, "{} is given, but the case has no {}", field.name,
      kRoleNames[field.role]);
  const lf_element type = ElementOf(s.type, field.role);
  for (Element& e : elements) {
    rules.Require(
        e.index >= 0 && e.index < count, [&] { e.index %= count; },
        "{} has an element {}, but the tensor has only {}", field.name, e.index, count);
    rules.Require(
        IsFloat(type) || e.value == Nearest(type, e.value),
        [&] { e.value = Nearest(type, e.value); },
        "{} holds {}, which is not a whole number from {} to {}", field.name, e.value, Lowest(type),
        Highest(type));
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

void Constrain(const Operator& op, Setup& s, const Rules& rules) {
  ConstrainFields(op, s, rules);
  ConstrainZeroPoints(s, rules);
  ConstrainClamps(s, rules);
  if (op.constrain != nullptr) op.constrain(s, rules);
  const Geometry geometry = op.geometry(s);
  if (TooLargeToLayOut(geometry)) return;  // whoever asked will refuse it or trim it
  ConstrainStride(fields::kInputStride, kInput, kRowAxis, geometry, s, rules);
  ConstrainStride(fields::kOutputStride, kOutput, kRowAxis, geometry, s, rules);
  ConstrainStride(fields::kInputBatchStride, kInput, kBatchAxis, geometry, s, rules);
  ConstrainStride(fields::kOutputBatchStride, kOutput, kBatchAxis, geometry, s, rules);
  for (const Field& field : op.fields) {
    if (field.syntax == Field::kElements)
      ConstrainElements(field, geometry.shapes[field.role], s, rules);
  }
}

}  // namespace

CaseSize Measure(const Case& c) {
  CaseSize size;
  for (const Setup& setup : c.setups) {
    const Geometry geometry = c.op->geometry(setup);
    for (const Shape& shape : geometry.shapes) size.elements += CountElements(shape);
    size.work += CountElements(geometry.shapes[kOutput]) * geometry.work_per_output * setup.runs;
    if (TooLargeToLayOut(geometry)) continue;
    for (const Role role : {kInput, kOutput})
      size.bytes += Describe(setup, geometry, role).TotalSize();
  }
  return size;
}

void Validate(const Case& c) {
  if (c.setups.empty() || c.setups.size() > kMaxSetups) {
    throw BadInput("a case has 1 to {} set-ups", kMaxSetups);
  }
  for (size_t i = 0; i < c.setups.size(); ++i) {
    Setup setup = c.setups[i];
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
  require(size.bytes, kSizeLimit.bytes, "bytes in its buffers");
  require(size.work, kSizeLimit.work, "multiply-adds");
}

void Repair(Case& c) {
  for (Setup& setup : c.setups) Constrain(*c.op, setup, Rules(Rules::kRepair));
}

}  // namespace lanefuzz
