// The errors of a kernel whose outputs each follow from one input, over all the inputs there are.
#pragma once

#include <cstdint>
#include <vector>

#include "testers/check/kernel.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

class Checker;

// Elements of a format by their position, which rises with the value. NaNs lie at both ends.
struct InputSpan {
  uint64_t first = 0, count = 0, step = 1;
};

struct InputError {
  double input, output, exact;
  double ulps;        // last places of the output's format at the exact value; steps for integers
  uint64_t is_wrong;  // it lies outside the contract
};

struct Accuracy {
  static constexpr size_t kMostListed = 5;

  void Add(const InputError& error);
  void Add(const Accuracy& other);

  uint64_t inputs = 0, wrong = 0;
  uint64_t unchecked = 0;  // the contract says next to nothing of them, so they are not listed
  // The worst first, and only one for each sign and exponent of the input.
  std::vector<InputError> worst;
};

// The case with all that would follow from its data fixed. Throws BadInput if it cannot be swept.
Case Sweepable(Case c);

// The inputs of such a case from `min` to `max`. If both are infinite, the NaNs are among them.
InputSpan InputsBetween(const Case& c, double min, double max, uint64_t step);

std::vector<double> ValuesOf(const Case& c, const InputSpan& inputs);

// Adds to `accuracy`. Wrong values are a pass here: it ends early on any other failure, or a skip.
Verdict MeasureAccuracy(Checker& checker, const Kernel& kernel, const Case& c, InputSpan inputs,
                        Accuracy& accuracy);

}  // namespace lanefuzz
