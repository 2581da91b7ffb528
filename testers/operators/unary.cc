#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/functions.h"
#include "reference/operators.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;
using reference::Function;
using reference::Gate;

constexpr std::string_view kGateNames[] = {"none", "input2", "second_half", "first_half"};

// clang-format off
// The operator gives it its choices.
constexpr FieldOf<int32_t> kFunction = Choice({"function", kFirstOwnTag, 1}, {}, "of each element x");
constexpr FieldOf<Gate> kGate = Choice({"gate", kFirstOwnTag + 1, 3}, kGateNames,
                                       "where the factors are that multiply the results", Field::kOptIn);
constexpr Field kFunctionParameters[] = {
    Real({"alpha", kFirstOwnTag + 2, 6}, 1, -64, 64, "the function's slope or factor"),
    Real({"beta", kFirstOwnTag + 3, 6}, 0, -64, 64, "the offset of scale, and the slope of xielu"),
    Real({"gamma", kFirstOwnTag + 4, 6}, 1, -64, 64, "xielu's curvature above 0, before softplus"),
    Real({"epsilon", kFirstOwnTag + 5, 6}, 0, -1, 0, "the most that xielu gives to expm1"),
    Real({"limit", kFirstOwnTag + 6, 6}, 7, 0x1p-4F, 256, "at which a clamped SwiGLU cuts its inputs"),
    kOutputMin, kOutputMax};
// clang-format on

const Function& FunctionOf(const Settings& s) { return reference::Functions()[s[kFunction]]; }

// Generated values lie within 1, where most activations are nearly straight, or all so far out that
// every result is the same. Each element's own bits decide, so that it stays as a case shrinks.
void SpreadArguments(const Settings& s, const Generated& generated) {
  constexpr double kReaches[] = {8, 1, 4, 16, 2, 8, 32, 128};
  const reference::Precision& precision = *generated.format.precision;
  const Data mode = s[kData];
  const int32_t seed = s[kSeed];
  const double reach = kReaches[seed % 8], half_steps = seed % 4 + 0.5;
  const bool is_positive = FunctionOf(s).Has(Function::kPositive);
  for (double& x : generated.values) {
    const uint64_t bits = Mix(generated.bits, std::bit_cast<uint64_t>(x));
    int exponent = 0;
    if (mode == Data::exact) {
      x *= half_steps;
    } else if (mode == Data::sparse) {  // next to a tie or a whole number
      x *= half_steps * (1 + (bits % 2 == 0 ? -1 : 2) / precision.exact_integers);
    } else if (mode == Data::extremes || mode == Data::tiny || mode == Data::wide) {
      if (bits % 2 == 0) x = std::frexp(x, &exponent) * (bits % 8 == 0 ? -reach : reach);
    } else if (std::abs(x) < 1 && std::abs(x) > precision.min_denormal) {
      x *= bits % 8 == 0 ? -reach : reach;
    }
    if (is_positive && std::isnormal(x) && bits % 17 != 0) x = std::abs(x);
  }
}

Geometry EachElement(const Settings& s) {
  const Shape shape = ShapeOf(s[kShape]);
  Geometry g{
      .shapes = {shape, s[kGate] == Gate::input2 ? shape : Shape{}, shape},
      .orders = {MemoryOrder(s[kInputOrder], shape.rank), MemoryOrder(s[kInput2Order], shape.rank)},
      .work_per_output = 4};
  if (s[kGate] > Gate::input2) g.shapes[0].extents[shape.rank - 1] *= 2;
  if (s[kInPlace] == InPlace::no) return g;
  g.overwritten = 0;
  g.orders[2] = g.orders[0];
  return g;
}

void RequireUnused(const Field& field, Settings& s, const Rules& rules, std::string_view why) {
  rules.Require(field.IsDefault(s), [&] { field.Reset(s); }, "{} has no use {}", field.name, why);
}

void ConstrainUnary(Settings& s, const Rules& rules) {
  RequireNoGaps(kShape, s, rules);
  for (const Field& field : kFunctionParameters) {
    if (FunctionOf(s).fields.find(field.name) == std::string_view::npos)
      RequireUnused(field, s, rules, "in this function");
  }
  if (FunctionOf(s).name == "clamp") RequireUnused(kGate, s, rules, "in a clamp");
  if (s[kGate] != Gate::input2) {
    static const FieldList kOfSecondInput = SecondViewFields();
    for (const Field& field : kOfSecondInput) {
      if (field.syntax != Field::kElements) RequireUnused(field, s, rules, "without gate=input2");
    }
  }
  for (const FieldOf<Axes>* order : {&kInputOrder, &kInput2Order})
    RequirePermutation(*order, Rank(s[kShape]), false, s, rules);

  if (s[kGate] > Gate::input2) RequireUnused(kInPlace, s, rules, "where the gate is a half");
  if (s[kInPlace] == InPlace::no) return;
  rules.Require(
      s[kInPlace] == InPlace::input, [&] { s.Set(kInPlace, InPlace::input); },
      "the output cannot overwrite the gate");
  rules.Require(
      s[kInputStride] == s[kOutputStride] && s[kInputBatchStride] == s[kOutputBatchStride],
      [&] {
        s.Set(kInputStride, s[kOutputStride]);
        s.Set(kInputBatchStride, s[kOutputBatchStride]);
      },
      "in place, input and output must have the same strides");
}

}  // namespace

Operator Unary() {
  static auto& names = *new std::vector<std::string_view>(reference::Functions().size());
  std::ranges::transform(reference::Functions(), names.begin(), &Function::name);
  const Field function = Choice({kFunction.name, kFunction.tag, kFunction.place}, names,
                                kFunction.help, Field::kSelects);
  Operand input = kInput, gate = kInput2;
  input.adapt = gate.adapt = SpreadArguments;
  return OnViews({
      .name = "unary",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = {input, gate, kOutput},
      .fields = Table({{function, kGate, kInPlace},
                       {std::begin(kFunctionParameters), std::end(kFunctionParameters)},
                       ViewFields(),
                       SecondViewFields()}),
      .constrain = ConstrainUnary,
      .geometry = EachElement,
      .reference = reference::Unary(),
      .traits = {{"gated", "gate != none"}, {"gate in the input", "gate >= second_half"}},
  });
}

}  // namespace lanefuzz::operators
