// Operators that move elements and compute nothing.

#include <algorithm>

#include "reference/operators.h"
#include "testers/case/facts.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

double ResolvePermutation(const Field& field, int slot, const Facts& f);

constexpr FieldOf<Axes> kPermutation = Resolved(
    AxisList({"axes", kFirstOwnTag, 6}, "the input's axis for each of the output's", "reversed"),
    ResolvePermutation);
constexpr FieldOf<int32_t> kJoinedAxis =
    Number({"axis", kFirstOwnTag, 6}, Field::kInteger, Field::kPerSetup,
           {0, LF_MAX_RANK - 1, LF_MAX_RANK - 1, LF_MAX_RANK - 1}, "along which to join");

std::vector<int> Permutation(const Settings& s) {
  const int rank = Rank(s[kShape]);
  std::vector<int> axes = Listed(s[kPermutation], rank);
  for (int k = axes.size(); k < rank; ++k) axes.push_back(rank - 1 - k);
  return axes;
}

double ResolvePermutation(const Field&, int slot, const Facts& f) {
  return slot < f.first_input().rank ? Permutation(f.setup)[slot] : kNoAxis;
}

// Returns the elements to a block.
int32_t RequireMovable(Settings& s, const Rules& rules) {
  if (s[kInputType] == 0) return 1;
  const Format& format = *Formats()[s[kInputType] - 1];
  const bool has_own_scales = format.scales == Format::kUnscaled ||
                              format.scales == Format::kPerTensor ||
                              format.scales == Format::kInBlocks;
  rules.Require(
      has_own_scales, [&] { kInputType.Reset(s); },
      "input_type={} cannot be moved: its scales lie apart from its elements", format.name);
  return has_own_scales ? format.block : 1;
}

void ConstrainTranspose(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  const int32_t block = RequireMovable(s, rules), rank = Rank(s[kShape]);
  RequireWholeBlocks(kShape, block, s, rules);
  rules.Require(
      block == 1 || rank == 1 || !kPermutation.IsDefault(s),
      [&] { kPermutation.Set(s, 0, rank - 2); },
      "reversing the axes would split blocks: the last axis must stay last");
  for (const FieldOf<Axes>* axes : {&kPermutation, &kInputOrder})
    RequirePermutation(*axes, rank, block > 1, s, rules);
}

Geometry Transposed(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  Geometry g{.shapes = {shape, shape}, .orders = {MemoryOrder(s[kInputOrder], shape.rank)}};
  std::ranges::transform(Permutation(s), g.shapes[1].extents.begin(),
                         [&](int axis) { return shape[axis]; });
  return g;
}

void ConstrainConcat(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  const int32_t block = RequireMovable(s, rules), rank = Rank(s[kShape]);
  RequireWholeBlocks(kShape, block, s, rules);
  rules.Require(
      s[kJoinedAxis] < rank, [&] { s.Set(kJoinedAxis, s[kJoinedAxis] % rank); },
      "axis={} is not one of the {} that shape has", s[kJoinedAxis], rank);
  const int32_t axis = s[kJoinedAxis], length = s[kShape2][axis];
  Extents fitting = s[kShape];
  fitting[axis] = length != 0 ? length : 1 + Choose(s, kJoinedAxis.tag);
  rules.Require(
      s[kShape2] == fitting, [&] { s.Set(kShape2, fitting); },
      "shape and shape2 may differ only on axis {}", axis);
  RequireWholeBlocks(kShape2, block, s, rules);
  for (const FieldOf<Axes>* order : {&kInputOrder, &kInput2Order})
    RequirePermutation(*order, rank, block > 1, s, rules);
}

Geometry Joined(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  Geometry g{.shapes = {shape, ShapeOf(s[kShape2]), shape},
             .orders = {MemoryOrder(s[kInputOrder], shape.rank),
                        MemoryOrder(s[kInput2Order], shape.rank)}};
  g.shapes[2].extents[s[kJoinedAxis]] += g.shapes[1][s[kJoinedAxis]];
  return g;
}

double ReadLastAxisMoves(const Term&, const Facts& f) {
  return Permutation(f.setup).back() != f.first_input().rank - 1 ? 1 : 0;
}

double ReadJoinsRows(const Term&, const Facts& f) {
  return f.setup[kJoinedAxis] == f.first_input().rank - 1 ? 1 : 0;
}

// Every operand has the first one's format.
Operator Moving(Operator op) {
  op.types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::u8, Type::s8, Type::bf16};
  op.fields = Table({op.fields, {kInputType}, ViewFields()});
  for (Operand& operand : std::span(op.operands).subspan(1)) operand.like = 0;
  return OnViews(std::move(op));
}

}  // namespace

Operator Transpose() {
  return Moving({
      .name = "transpose",
      .operands = {kInput, kOutput},
      .fields = {kPermutation},
      .constrain = ConstrainTranspose,
      .geometry = Transposed,
      .reference = reference::Transpose(),
      .derived = {{"last_axis_moves", ReadLastAxisMoves, {"axes"}, 0, false, true}},
      .traits = {{"last axis moves", "last_axis_moves == 1"},
                 {"rows move whole", "last_axis_moves == 0 and rank >= 3"}},
  });
}

Operator Concat() {
  Field shape2 = kShape2.With(Field::kMayBeEmpty);
  shape2.help = "of the second input; it differs from shape only on `axis`";
  return Moving({
      .name = "concat",
      .operands = {kInput, kInput2, kOutput},
      .fields = Table({{shape2, kJoinedAxis}, SecondViewFields()}),
      .constrain = ConstrainConcat,
      .geometry = Joined,
      .reference = reference::Concat(),
      .derived = {{"joins_last_axis", ReadJoinsRows, {"axis"}, 0, false, true}},
      .traits = {{"last axis joined", "joins_last_axis == 1 and rank >= 2"},
                 {"middle axis joined", "joins_last_axis == 0 and axis >= 1"}},
  });
}

}  // namespace lanefuzz::operators
