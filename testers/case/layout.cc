#include "testers/case/layout.h"

#include <algorithm>

#include "testers/case/facts.h"

namespace lanefuzz {

int AxisOf(const Field& stride, const Geometry& geometry) {
  return stride.aspect == Field::kStride ? 1
                                         : std::max(geometry.shapes[stride.operand].rank - 1, 2);
}

TensorDescriptor Describe(const Operator& op, const Settings& s, const Geometry& geometry,
                          size_t index, lf_sides least_border) {
  if (index == op.first_output) index = geometry.overwritten.value_or(index);
  const Operand& operand = op.operands[index];
  const Format& format = operand.FormatIn(s);
  const Shape& shape = geometry.shapes[index];
  const AxisOrder& order = geometry.orders[index];
  std::array<int64_t, LF_MAX_RANK> extents{};
  std::array<int, LF_MAX_RANK> logical{};
  for (int axis = 0; axis < shape.rank; ++axis) {
    const int outer = shape.rank - 1 - axis, which = order == AxisOrder{} ? outer : order[outer];
    extents[axis] = shape[which];
    logical[which] = axis;
  }
  TensorDescriptor tensor(format, std::span(extents).first(shape.rank));
  tensor.SetLogicalOrder(logical);

  const Sides asked = operand.use == Operand::kConstant ? Sides{} : s[fields::kBorder];
  const lf_sides own = asked.automatic != 0
                           ? tensor.SetAutoBorder().border()
                           : lf_sides{asked.top, asked.right, asked.bottom, asked.left};
  const lf_sides border = {
      std::max(own.top, least_border.top), std::max(own.right, least_border.right),
      std::max(own.bottom, least_border.bottom), std::max(own.left, least_border.left)};
  if ((border.top | border.right | border.bottom | border.left) != 0) tensor.SetBorder(border);
  for (const Field* stride :
       {operand.fields[Field::kStride], operand.fields[Field::kBatchStride]}) {
    if (stride == nullptr || stride->Get(s) == 0) continue;
    tensor.SetStride(AxisOf(*stride, geometry),
                     static_cast<int64_t>(stride->Get(s) * format.bytes));
  }
  return tensor;
}

Shape StoredShape(Shape shape, const Format& format) {
  if (shape.rank > 0 && format.scales == Format::kInBlocks) {
    int64_t& last = shape.extents[shape.rank - 1];
    last = last / format.block * static_cast<int64_t>(format.bytes);
  }
  return shape;
}

Shape SpelledShape(const Case& c, size_t setup, const Field& field) {
  const Settings& s = c.setups[setup];
  return StoredShape(c.op->geometry(s).shapes[field.operand],
                     c.op->operands[field.operand].FormatIn(s));
}

double CountElements(const Shape& shape) {
  double count = shape.rank > 0 ? 1 : 0;
  for (int axis = 0; axis < shape.rank; ++axis) count *= static_cast<double>(shape[axis]);
  return count;
}

// Naming the format that the type gives anyway is the same as auto.
double fields::ResolveFormat(const Field& field, int, const Facts& f) {
  const Operand& operand = f.op.operands[field.operand];
  return &operand.FormatIn(f.setup) == &operand.PresetFormat(f.setup) ? 0 : field.Get(f.setup);
}

// A stride with no gap is dense.
double fields::ResolveStride(const Field& field, int, const Facts& f) {
  if (field.Get(f.setup) == 0) return 0;
  const TensorDescriptor tensor = Describe(f.op, f.setup, f.geometry, field.operand);
  const int axis = AxisOf(field, f.geometry);
  return tensor.stride(axis) == tensor.DenseStride(axis) ? 0 : field.Get(f.setup);
}

// A buffer that ends at a guard page is as aligned as its size.
double fields::ResolveAlignment(const Field& field, int, const Facts& f) {
  if (field.Get(f.setup) != 0 || f.geometry.shapes[field.operand].rank == 0)
    return field.Get(f.setup);
  const int64_t size = Describe(f.op, f.setup, f.geometry, field.operand).TotalSize();
  return static_cast<double>(std::min<int64_t>(size & -size, field.fuzz_max));
}

double fields::ResolveBorder(const Field& field, int slot, const Facts& f) {
  if (slot == kAutomaticSlot || f.setup[kBorder].automatic == 0) return field.Get(f.setup, slot);
  return SideOf(Describe(f.op, f.setup, f.geometry, 0).border(), slot);
}

}  // namespace lanefuzz
