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

  // Adds term(i) to each of `count` consecutive outputs.
  template <typename Term>
  void AddEach(int64_t first, int64_t count, Term term) const {
#pragma clang loop vectorize(assume_safety) vectorize_width(4) interleave(disable) unroll(disable)
    for (int64_t i = 0; i < count; ++i) Add(first + i, term(i));
  }

  void AddDot(int64_t output, const double* x, const double* w, int64_t count) const {
#pragma clang fp reassociate(on)  // kOwnRoundoff holds for any order
    double sum = 0, size = 0;
#pragma clang loop vectorize_width(4) interleave(disable) unroll(disable)
    for (int64_t i = 0; i < count; ++i) {
      sum += x[i] * w[i];
      size += std::abs(x[i] * w[i]);
    }
    value[output] += sum;
    magnitude[output] += size;
  }
};

// Adds the terms of every output, except a bias and those on padding.
using AddTerms = const std::function<void(const Operands&, Sums)>&;

// For any operands. It leaves `terms` and `unit` to the caller.
void EvaluateSum(const Operands& operands, AddTerms add_terms, Exact& exact);

// Where the output channel is among the axes of the weights.
enum class ChannelAxis { kFirst, kLast };

// The reference of an operator on an input, weights and a bias.
Reference WeightedSum(void (*add_products)(const Operands&, Sums),
                      ChannelAxis axis = ChannelAxis::kFirst);

// The same where each output is a whole row of the input times one of the weights.
Reference DotProducts(void (*add_products)(const Operands&, Sums));

}  // namespace lanefuzz::reference
