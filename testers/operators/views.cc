#include "testers/operators/views.h"

#include <algorithm>

#include "testers/case/facts.h"

namespace lanefuzz {

// The axes in their own order are row-major.
double fields::ResolveOrder(const Field& field, int slot, const Facts& f) {
  const std::vector<int> axes =
      operators::Listed(f.setup[FieldOf<Axes>(field)], f.geometry.shapes[field.operand].rank);
  return slot >= std::ssize(axes) || std::ranges::is_sorted(axes) ? kNoAxis : axes[slot];
}

namespace operators {
namespace {

using namespace fields;

void SetAxes(const FieldOf<Axes>& field, const std::vector<int>& axes, Settings& s) {
  field.Reset(s);
  for (size_t slot = 0; slot < axes.size(); ++slot) field.Set(s, slot, axes[slot]);
}

double ReadRank(const Term&, const Facts& f) { return f.first_input().rank; }

}  // namespace

FieldList ViewFields() {
  FieldList list = {kInputStride, kOutputStride, kInputBatchStride, kOutputBatchStride};
  for (Field& stride : list)
    stride.help = stride.aspect == Field::kStride ? kInput2Stride.help : kInput2BatchStride.help;
  return Table({{kShape.With(Field::kMayBeEmpty), kInputOrder}, list});
}

FieldList SecondViewFields() {
  return {kInput2Order, kInput2Stride, kInput2BatchStride, kInput2Data};
}

std::vector<int> Listed(const Axes& axes, int rank) {
  std::vector<int> listed;
  for (const int32_t axis : axes) {
    if (axis != kNoAxis) listed.push_back(axis == kLastAxis ? rank - 1 : axis);
  }
  return listed;
}

void RequireAxes(const FieldOf<Axes>& field, int rank, Settings& s, const Rules& rules) {
  const Axes axes = s[field];
  const std::vector<int> listed = Listed(axes, rank);
  std::vector<int> distinct;
  for (const int axis : listed) {
    if (std::ranges::count(distinct, axis % rank) == 0) distinct.push_back(axis % rank);
  }
  const bool has_gap = std::count(axes.begin(), axes.begin() + listed.size(), kNoAxis) > 0;
  rules.Require(
      distinct == listed && !has_gap, [&] { SetAxes(field, distinct, s); },
      "{} must name axes from 0 to {}, each once", field.name, rank - 1);
}

void RequirePermutation(const FieldOf<Axes>& field, int rank, bool has_blocks, Settings& s,
                        const Rules& rules) {
  RequireAxes(field, rank, s, rules);
  std::vector<int> axes = Listed(s[field], rank);
  if (axes.empty()) return;
  const auto complete = [&] {
    if (has_blocks) std::erase(axes, rank - 1);
    for (int axis = 0; axis < rank; ++axis) {
      if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
    }
    SetAxes(field, axes, s);
  };
  rules.Require(std::ssize(axes) == rank, complete, "{} must name all {} axes", field.name, rank);
  rules.Require(!has_blocks || axes.back() == rank - 1, complete,
                "{} would split blocks: the last axis must stay last", field.name);
}

AxisOrder MemoryOrder(const Axes& order, int rank) {
  AxisOrder result{};
  std::ranges::copy(Listed(order, rank), result.begin());
  return result;
}

Operator OnViews(Operator op) {
  op.derived.push_back({.name = "rank", .read = ReadRank, .movers = {"shape"}, .is_general = true});
  op.traits.insert(op.traits.end(), {{"four axes or more", "rank >= 4"},
                                     {"permuted input", "input_order.0 != none"},
                                     {"gaps between slices", "input_batch_stride != dense"},
                                     {"second input gaps", "input2_stride != dense"}});
  return WithChannels(std::move(op));
}

}  // namespace operators
}  // namespace lanefuzz
