// Layer, RMS and L2 norms along the last axis, and group norm over [batch, channel, ...].

#include "reference/transformer.h"
#include "testers/case/facts.h"
#include "testers/case/layout.h"
#include "testers/operators/moderate.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace norm {
namespace {

using namespace fields;
using reference::NormFunction;

enum class Affine : int32_t { none, gamma, gamma_beta };

constexpr std::string_view kFunctionNames[] = {"layer", "rms", "group", "l2"};
constexpr std::string_view kAffineNames[] = {"none", "gamma", "gamma_beta"};

// clang-format off
constexpr FieldOf<NormFunction> kFunction =
    Choice({"function", kFirstOwnTag, 1}, kFunctionNames, "the kind of norm", Field::kSelects);
constexpr FieldOf<float> kEpsilon =
    Real({"epsilon", kFirstOwnTag + 1, 10}, 1e-5F, 0, 1,
         "added to the variance; for l2, the least divisor");
constexpr FieldOf<Affine> kAffine =
    Choice({"affine", kFirstOwnTag + 2, 10}, kAffineNames,
           "each channel is then multiplied by gamma, and beta is added", Field::kOptIn);
// clang-format on

Geometry Shapes(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  const Shape channels =
      reference::MakeShape(shape[s[kFunction] == NormFunction::group ? 1 : shape.rank - 1]);
  Geometry g{.shapes = {shape, s[kAffine] >= Affine::gamma ? channels : Shape{},
                        s[kAffine] == Affine::gamma_beta ? channels : Shape{}, shape},
             .orders = {MemoryOrder(s[kInputOrder], shape.rank)},
             .work_per_output = 4};
  g.params.groups = s[kGroups];
  if (s[kOverwrite] != InPlace::no) g.overwritten = 0;
  return g;
}

void RequireGroups(Settings& s, const Rules& rules) {
  if (s[kFunction] != NormFunction::group) {
    return rules.Require(
        s[kGroups] == 1, [&] { kGroups.Reset(s); }, "groups is for function=group");
  }
  Extents shape = s[kShape];
  rules.Require(
      Rank(shape) >= 2, [&] { shape = {1, shape[0]}; },
      "function=group needs a shape of batch x channels, and any more extents");
  rules.Require(
      shape[1] == kEmptyExtent || shape[1] % s[kGroups] == 0,
      [&] { shape[1] = (shape[1] / s[kGroups] + 1) * s[kGroups]; },
      "groups={} does not divide the {} channels", s[kGroups], shape[1]);
  s.Set(kShape, shape);
}

void Constrain(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  RequireGroups(s, rules);
  RequirePermutation(kInputOrder, Rank(s[kShape]), false, s, rules);
  ConstrainOverwrite(s, rules);
}

double ReadSliceLength(const Term&, const Facts& f) {
  const Shape& shape = f.first_input();
  if (f.setup[kFunction] != NormFunction::group) return ExtentFromEnd(shape, 0);
  return CountElements(shape) / std::max<double>(shape[0], 1) / f.setup[kGroups];
}

}  // namespace
}  // namespace norm

Operator Norm() {
  using namespace norm;
  return OnViews({
      .name = "norm",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = {{.name = "input", .adapt = Moderate<52, 4>},
                   {.name = "gamma", .is_factor = true, .adapt = Moderate<8, 4>},
                   {.name = "beta", .adapt = Moderate<8, 4>},
                   kOutput},
      .fields =
          Table({{norm::kFunction, kGroups, norm::kEpsilon, kAffine, kOverwrite}, ViewFields()}),
      .constrain = norm::Constrain,
      .geometry = norm::Shapes,
      .reference = reference::Norm(),
      .derived = {{"slice", ReadSliceLength, {"shape"}, 0, true}},
      .traits = {{"rms", "function == rms"},
                 {"group", "function == group"},
                 {"l2", "function == l2"},
                 {"groups", "groups >= 2"},
                 {"no epsilon", "epsilon == 0"},
                 {"affine", "affine != none"}},
  });
}

}  // namespace lanefuzz::operators
