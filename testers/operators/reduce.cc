#include <algorithm>

#include "reference/operators.h"
#include "testers/case/facts.h"
#include "testers/case/layout.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// The last axis is -1 however it is typed, so that a domain can ask for it at every rank.
double ResolveReducedAxis(const Field& field, int slot, const Facts& f) {
  const double axis = field.Get(f.setup, slot);
  return axis == f.first_input().rank - 1 ? kLastAxis : axis;
}

constexpr std::string_view kReductionNames[] = {"sum", "mean", "max", "min"};
constexpr Field kReduction =
    Choice({"function", kFirstOwnTag, 1}, kReductionNames, "of the elements", Field::kSelects);
constexpr FieldOf<Axes> kReducedAxes =
    Resolved(AxisList({"axes", kFirstOwnTag + 1, 6}, "to reduce; -1 is the last", "all"),
             ResolveReducedAxis);

Geometry Reduced(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  Geometry g{.shapes = {shape, shape}, .orders = {MemoryOrder(s[kInputOrder], shape.rank)}};
  const std::vector<int> axes = Listed(s[kReducedAxes], shape.rank);
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (!axes.empty() && std::ranges::count(axes, axis) == 0) continue;
    g.shapes[1].extents[axis] = 1;
    // A case that is yet to be refused for its size must not overflow.
    g.work_per_output = std::min(g.work_per_output * shape[axis], int64_t{1} << 32);
  }
  return g;
}

void ConstrainReduce(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  RequireAxes(kReducedAxes, Rank(s[kShape]), s, rules);
  RequirePermutation(kInputOrder, Rank(s[kShape]), false, s, rules);
}

double ReadReducedCount(const Term&, const Facts& f) { return f.geometry.work_per_output; }

}  // namespace

Operator Reduce() {
  return OnViews({
      .name = "reduce",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = {kInput, kOutput},
      .fields = Table({{kReduction, kReducedAxes}, ViewFields()}),
      .constrain = ConstrainReduce,
      .geometry = Reduced,
      .reference = reference::Reduce(),
      .takes_minimum = true,
      .derived = {{"reduced", ReadReducedCount, {"shape"}, 0, true}},
      .traits = {{"last axis kept", "output.c >= 2 and reduced >= 2"},
                 {"last axis reduced", "output.c == 1 and input.c >= 2"},
                 {"several axes", "axes.1 != none"},
                 {"over 256 terms", "reduced >= 257"}},
  });
}

}  // namespace lanefuzz::operators
