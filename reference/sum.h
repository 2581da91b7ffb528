// Operators whose every output is a sum of terms, such as a bias and products of inputs and
// weights. Each says which terms go where; all that depends on the data or the contract is here.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "reference/operands.h"

namespace lanefuzz::reference {

// The running sums of all outputs.
struct Sums {
  double* value;
  double* magnitude;

  void Add(int64_t output, double term) const {
    value[output] += term;
    magnitude[output] += std::abs(term);
  }

  void AddDot(int64_t output, const double* x, const double* w, int64_t count) const {
#pragma clang fp reassociate(on)  // kOwnRoundoff holds for any order
    double sum = 0, size = 0;
    for (int64_t i = 0; i < count; ++i) {
      sum += x[i] * w[i];
      size += std::abs(x[i] * w[i]);
    }
    value[output] += sum;
    magnitude[output] += size;
  }
};

// Adds the terms of every output, except the bias and those on padding.
using AddTerms = void (*)(const Operands&, Sums);

// Where the output channel is among the axes of the weights.
enum class ChannelAxis { kFirst, kLast };

void EvaluateSum(const Operands& operands, AddTerms add_terms, ChannelAxis axis, Exact& exact);

void AllowSum(const Operands& operands, const Exact& exact, const lf_contract& contract,
              std::vector<Allowed>& allowed);

template <AddTerms kAddTerms, ChannelAxis kAxis = ChannelAxis::kFirst>
inline constexpr Reference kSumOf = {
    [](const Operands& operands, Exact& exact) { EvaluateSum(operands, kAddTerms, kAxis, exact); },
    AllowSum};

}  // namespace lanefuzz::reference
