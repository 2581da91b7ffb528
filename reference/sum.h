// Operators whose every output is a sum of terms, such as a bias and products of inputs and
// weights. Each says which terms go where; all that depends on the data or the contract is here.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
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

  // Adds the sum of x[k] * w[k * step + i] over `depth` to each of `count` outputs.
  [[gnu::always_inline]] void AddDots(int64_t first, int64_t count, const double* x, int64_t depth,
                                      const double* w, int64_t step) const {
    int64_t i = 0;
    for (; i + 8 <= count; i += 8) AddBlock<8>(first + i, x, depth, w + i, step);
    for (; i + 4 <= count; i += 4) AddBlock<4>(first + i, x, depth, w + i, step);
    for (; i < count; ++i) AddBlock<1>(first + i, x, depth, w + i, step);
  }

  template <int kLanes>
  [[gnu::always_inline]] void AddBlock(int64_t first, const double* x, int64_t depth,
                                       const double* w, int64_t step) const {
    using Lanes = double __attribute__((ext_vector_type(kLanes)));
    Lanes sum, size, term;
    std::memcpy(&sum, value + first, sizeof sum);
    std::memcpy(&size, magnitude + first, sizeof size);
#pragma nounroll
    for (int64_t k = 0; k < depth; ++k) {
      std::memcpy(&term, w + k * step, sizeof term);
      term *= x[k];
      sum += term;
      size += __builtin_elementwise_abs(term);
    }
    std::memcpy(value + first, &sum, sizeof sum);
    std::memcpy(magnitude + first, &size, sizeof size);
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
