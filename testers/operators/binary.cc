#include "testers/operators/binary.h"

#include <algorithm>

#include "testers/case/random.h"
#include "testers/operators/common.h"

namespace lanefuzz::operators {
namespace {

int Rank(const Extents& extents) {
  return static_cast<int>(std::find(extents.begin(), extents.end(), 0) - extents.begin());
}

// With leading axes of extent 1, up to `rank`.
Shape Widened(const Extents& extents, int rank) {
  Shape shape{rank};
  std::copy_n(extents.begin(), Rank(extents),
              std::fill_n(shape.extents.begin(), rank - Rank(extents), 1));
  return shape;
}

Geometry Shapes(const Setup& s) {
  const int rank = std::max(Rank(s.shape), Rank(s.shape2));
  Geometry g;
  const Shape& first = g.shapes[kInput] = Widened(s.shape, rank);
  const Shape& second = g.shapes[kInput2] = Widened(s.shape2, rank);
  g.shapes[kOutput].rank = rank;
  for (int axis = 0; axis < rank; ++axis) {
    g.shapes[kOutput].extents[axis] = std::max(first[axis], second[axis]);
  }
  return g;
}

// Fuzzed extents are drawn one by one, so they seldom broadcast, and it is the repairs that vary
// the ranks and the axes that do. They choose by the seed, from 0 to 3. The default seed always
// chooses 0, so that an edit to a shrunk or typed case has no side effects.
int32_t Choose(const Setup& s, uint64_t question) {
  return s.seed == 0 ? 0 : static_cast<int32_t>(Mix(Mix(s.seed, kRoles), question) % 4);
}

void RequireNoGaps(const Field& field, Extents& extents, const Setup& s, const Rules& rules) {
  int end = LF_MAX_RANK;
  while (end > 1 && extents[end - 1] == 0) --end;
  const auto close = [&] {
    Extents closed{1};
    for (int slot = 0, rank = 0; slot < end; ++slot) {
      const int32_t extent = extents[slot] != 0 ? extents[slot] : Choose(s, field.tag + slot);
      if (extent != 0) closed[rank++] = extent;
    }
    extents = closed;
  };
  rules.Require(Rank(extents) == end, close, "{} has an extent of 0", field.name);
}

void RequireBroadcast(Setup& s, const Rules& rules) {
  for (int back = 1; back <= std::min(Rank(s.shape), Rank(s.shape2)); ++back) {
    int32_t& first = s.shape[Rank(s.shape) - back];
    int32_t& second = s.shape2[Rank(s.shape2) - back];
    const auto reconcile = [&] {
      const int32_t choice = Choose(s, back);
      if (Choose(s, 0) == 1) {
        s.shape2 = s.shape;
      } else if (choice < 2) {
        second = first;
      } else {
        (choice == 2 ? first : second) = 1;
      }
    };
    rules.Require(first == second || first == 1 || second == 1, reconcile,
                  "shape and shape2 do not broadcast: an extent of {} meets one of {}", first,
                  second);
  }
}

void Constrain(Setup& s, const Rules& rules) {
  RequireNoGaps(fields::kShape, s.shape, s, rules);
  RequireNoGaps(fields::kShape2, s.shape2, s, rules);
  RequireBroadcast(s, rules);
  if (s.in_place == InPlace::no) return;
  const Role role = s.in_place == InPlace::input ? kInput : kInput2;
  const Geometry g = Shapes(s);
  const auto grow = [&] {
    std::copy_n(g.shapes[kOutput].extents.begin(), LF_MAX_RANK,
                (role == kInput ? s.shape : s.shape2).begin());
  };
  rules.Require(g.shapes[role] == g.shapes[kOutput], grow,
                "the output cannot overwrite {}, which is broadcast", kRoleNames[role]);
}

}  // namespace

Operator Binary(std::string_view name, const reference::Reference& reference) {
  using namespace fields;
  return {
      .name = name,
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .fields = Table({{kShape, kShape2, kInPlace, kInput2Data, kInput2ZeroPoint, kInput2Scale},
                       QuantizationFields()}),
      .constrain = Constrain,
      .geometry = Shapes,
      .reference = &reference,
  };
}

}  // namespace lanefuzz::operators
