// Operators on the elements of two inputs that broadcast against each other.

#include <algorithm>

#include "reference/operators.h"
#include "testers/operators/extents.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

Geometry Broadcast(const Settings& s) {
  const int rank = std::max(Rank(s[kShape]), Rank(s[kShape2]));
  Geometry g{.shapes = {Widened(s[kShape], rank), Widened(s[kShape2], rank), {rank}}};
  for (int axis = 0; axis < rank; ++axis)
    g.shapes[2].extents[axis] = std::max(g.shapes[0][axis], g.shapes[1][axis]);
  if (s[kInPlace] != InPlace::no) g.overwritten = s[kInPlace] == InPlace::input ? 0 : 1;
  return g;
}

void RequireBroadcast(Settings& s, const Rules& rules) {
  Extents shape = s[kShape], shape2 = s[kShape2];
  for (int back = 1; back <= std::min(Rank(shape), Rank(shape2)); ++back) {
    int32_t& first = shape[Rank(shape) - back];
    int32_t& second = shape2[Rank(shape2) - back];
    const auto reconcile = [&] {
      const int32_t choice = Choose(s, back);
      if (Choose(s, 0) == 1) {
        shape2 = shape;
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
  s.Set(kShape, shape);
  s.Set(kShape2, shape2);
}

void ConstrainPair(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  RequireNoGaps(kShape2, s, rules);
  RequireBroadcast(s, rules);
  const Geometry g = Broadcast(s);
  if (!g.overwritten) return;
  const auto grow = [&] {
    Extents whole{};
    std::ranges::copy(g.shapes[2].extents, whole.begin());
    s.Set(*g.overwritten == 0 ? kShape : kShape2, whole);
  };
  rules.Require(g.shapes[*g.overwritten] == g.shapes[2], grow,
                "the output cannot overwrite {}, which is broadcast",
                kInPlaceNames[*g.overwritten + 1]);
}

Operator Binary(std::string_view name, const reference::Reference& reference) {
  return WithChannels({
      .name = name,
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8, Type::bf16},
      .operands = {kInput, kInput2, kOutput},
      .fields = Table({{kShape, kShape2, kInPlace, kInput2Data, kInput2ZeroPoint, kInput2Scale},
                       QuantizationFields(),
                       ClampFields()}),
      .constrain = ConstrainPair,
      .geometry = Broadcast,
      .reference = reference,
      .predates_marker = true,
  });
}

}  // namespace

Operator Add() { return Binary("add", reference::Add()); }
Operator Mul() { return Binary("mul", reference::Mul()); }

}  // namespace lanefuzz::operators
