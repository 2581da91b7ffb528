#include "reference/broadcast.h"
#include "reference/float_sum.h"
#include "reference/operators.h"
#include "reference/requantization.h"
#include "reference/sum.h"

namespace lanefuzz::reference {
namespace {

void Multiply(const Operands& o, Sums sums) {
  ForEachPair(o, [=](int64_t i, double a, double b) { sums.Add(i, a * b); });
}

void Evaluate(const Operands& o, Exact& exact) {
  EvaluateSum(o, Multiply, exact);
  exact.terms = 1;
  if (!o.output().format->is_float()) exact.unit = double{o[0].scale} * o[1].scale;
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::span<Allowed> allowed) {
  if (!o.output().format->is_float()) return Requantize(o, o[1], exact, contract, allowed);
  FloatSum(o, exact, contract, /*roundings=*/0).AllowAll(allowed);
}

}  // namespace

Reference Mul() { return {Evaluate, Allow}; }

}  // namespace lanefuzz::reference
