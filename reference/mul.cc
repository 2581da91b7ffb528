#include "reference/mul.h"

#include "reference/broadcast.h"
#include "reference/float_sum.h"
#include "reference/requantization.h"
#include "reference/sum.h"

namespace lanefuzz::reference {
namespace {

void Multiply(const Operands& o, Sums sums) {
  ForEachPair(o, [=](int64_t i, double a, double b) { sums.Add(i, a * b); });
}

void Evaluate(const Operands& o, Exact& exact) {
  EvaluateSum(o, Multiply, ChannelAxis::kLast, exact);
  exact.terms = 1;
  if (!IsFloat(o.params.type)) exact.unit = double{o.input.scale} * o.input2.scale;
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::vector<Allowed>& allowed) {
  allowed.resize(exact.value.size());
  if (!IsFloat(o.params.type)) return Requantize(o, o.input2, exact, contract, allowed);
  FloatSum(o, exact, contract, /*roundings=*/0).AllowAll(allowed);
}

}  // namespace

const Reference kMul = {Evaluate, Allow};

}  // namespace lanefuzz::reference
