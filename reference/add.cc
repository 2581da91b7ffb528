#include <algorithm>
#include <cmath>

#include "reference/broadcast.h"
#include "reference/float_sum.h"
#include "reference/operators.h"
#include "reference/output.h"
#include "reference/sum.h"

namespace lanefuzz::reference {
namespace {

void AddBoth(const Operands& o, Sums sums) {
  ForEachPair(o, [=](int64_t i, double a, double b) {
    sums.value[i] = a + b;
    sums.magnitude[i] = std::abs(a) + std::abs(b);
  });
}

void Evaluate(const Operands& o, Exact& exact) {
  if (o.output().format->is_float()) {
    EvaluateSum(o, AddBoth, exact);
  } else {
    exact.Reset(o.output().shape.Elements());
    const Sums sums = {exact.value.data(), exact.magnitude.data()};
    const double a_scale = o[0].scale, b_scale = o[1].scale;
    ForEachPair(o, [=](int64_t i, double a, double b) {
      sums.value[i] = a * a_scale + b * b_scale;
      sums.magnitude[i] = std::abs(a) + std::abs(b);  // unscaled, as the bound needs it
    });
  }
  exact.terms = 2;
}

// One bound, derived in docs/contracts.md, covers both ways in which libraries rescale two inputs.
void AllowQuantized(const Operands& o, const Exact& exact, const lf_contract& contract,
                    std::span<Allowed> allowed) {
  constexpr double kSingleError = 6 * kSingle.roundoff;
  constexpr double kMultiplierError = 0x1p-21, kIntermediateError = 10 * 0x1p-21;
  const Output output(o, contract);
  const double ratio = double{std::max(o[0].scale, o[1].scale)} / o.output().scale;
  const double offsets = 2 * ratio * (std::abs(o[0].zero_point) + std::abs(o[1].zero_point)) +
                         std::abs(o.output().zero_point);
  const double fixed_error = kSingleError * offsets + kIntermediateError * ratio;
  const double error_per_step = (kSingleError + kMultiplierError) * ratio;
  output.Fill(allowed, [&](size_t i) {
    return output.Within(exact.value[i] / o.output().scale,
                         fixed_error + error_per_step * exact.magnitude[i]);
  });
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::span<Allowed> allowed) {
  if (!o.output().format->is_float()) return AllowQuantized(o, exact, contract, allowed);
  FloatSum(o, exact, contract, /*roundings=*/0).AllowAll(allowed);
}

}  // namespace

Reference Add() { return {Evaluate, Allow}; }

}  // namespace lanefuzz::reference
