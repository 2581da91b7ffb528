#include <algorithm>
#include <cmath>
#include <string_view>

#include "reference/float_sum.h"
#include "reference/operators.h"
#include "reference/sum.h"
#include "reference/walk.h"

namespace lanefuzz::reference {
namespace {

std::string_view ReductionOf(const Operands& o) {
  return lf_find_field(&o.params, "function")->choice;
}

// Calls visit(output index, value) for each element of the input.
void ForEachReduced(const Operands& o, const auto& visit) {
  const Shape& output = o.output().shape;
  Steps steps = RowMajorSteps(output);
  for (int axis = 0; axis < output.rank; ++axis) steps[axis] *= output[axis] == 1 ? 0 : 1;
  Walk(o[0].shape, steps, [&](int64_t in, int64_t out) { visit(out, o[0].values[in]); });
}

void AddReduced(const Operands& o, Sums sums) {
  ForEachReduced(o, [=](int64_t out, double x) { sums.Add(out, x); });
}

// The maximum of sign * x, times sign. It passes over NaN, and takes +0 over -0.
void TakeExtreme(const Operands& o, double sign, Exact& exact) {
  exact.Reset(o.output().shape.Elements());
  std::ranges::fill(exact.value, -sign * HUGE_VAL);
  if (o[0].values.empty()) std::ranges::fill(exact.marks, Exact::kEmptyWindow);
  ForEachReduced(o, [&](int64_t out, double x) {
    double& best = exact.value[out];
    if (std::isnan(x)) exact.marks[out] = Exact::kNanInWindow;
    if (sign * x > sign * best || (x == best && !std::signbit(sign * x))) best = x;
  });
}

void EvaluateReduce(const Operands& o, Exact& exact) {
  const std::string_view function = ReductionOf(o);
  if (function == "max" || function == "min")
    return TakeExtreme(o, function == "max" ? 1 : -1, exact);
  EvaluateSum(o, AddReduced, exact);
  exact.terms = exact.value.empty() ? 0 : std::ssize(o[0].values) / std::ssize(exact.value);
  if (function == "sum") return;
  exact.divisors = {static_cast<double>(exact.terms)};
  for (double& value : exact.value) value /= exact.divisors[0];
}

// A minimum is allowed what the maximum of the negated values is, negated.
void AllowMinimum(const Operands& o, Exact exact, const lf_contract& contract,
                  std::span<Allowed> allowed) {
  for (double& value : exact.value) value = -value;
  MaxPool().allow(o, exact, contract, allowed);
  for (Allowed& a : allowed) a = {-a.high, -a.low, -a.exact, a.flags};
}

// No data makes such a mean exact. Each term also meets the reciprocal, and its product with that.
void AllowSumOfMeans(const Operands& o, Exact exact, const lf_contract& contract,
                     std::span<Allowed> allowed) {
  exact.integers = false;
  FloatSum(o, exact, contract, exact.terms + 1, /*gain=*/exact.divisors[0]).AllowMeans(allowed);
}

void AllowReduce(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed) {
  if (allowed.empty()) return;
  const std::string_view function = ReductionOf(o);
  if (function == "max") return MaxPool().allow(o, exact, contract, allowed);
  if (function == "min") return AllowMinimum(o, exact, contract, allowed);
  const FloatSum sum(o, exact, contract, std::max<int64_t>(exact.terms - 1, 0));
  if (function == "sum") return sum.AllowAll(allowed);
  if (exact.terms > 1 && contract.scales_partial_sums)
    return AllowSumOfMeans(o, exact, contract, allowed);
  if (exact.terms > 0) return sum.AllowMeans(allowed);
  std::ranges::fill(allowed, Output(o, contract).Anything(NAN));  // libraries give 0, or 0 / 0
}

}  // namespace

Reference Reduce() { return {EvaluateReduce, AllowReduce}; }

}  // namespace lanefuzz::reference
