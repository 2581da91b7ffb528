// The functions that `unary` applies. Each is one row of the table in functions.cc.
#pragma once

#include <cmath>
#include <span>
#include <string_view>

namespace lanefuzz::reference {

struct Function {
  struct Parameters {
    double alpha, beta, gamma, epsilon, limit;
  };
  struct Result {
    double value;
    double magnitude = std::abs(value);  // of a sum, that of its terms added up
  };
  enum Flag {
    kExact = 1,     // the reference has no error of its own
    kPositive = 2,  // it is NaN below 0
    kPeriodic = 4,
    kHasTies = 8,      // its result takes them away from zero, and the contract may not
    kCutAtLimit = 16,  // an x above `limit` is that limit
  };

  std::string_view name;  // followed by a NUL
  Result (*at)(double x, const Parameters&);
  int flags = 0;
  std::string_view fields;  // those that it reads
  int roundings = 0;        // that its formula needs before the last
  double (*gate)(double g, const Parameters&) = [](double g, const Parameters&) { return g; };

  bool Has(Flag flag) const { return (flags & flag) != 0; }
};

// An engine's input and a kernel name a function by its position, so new ones go at the end.
std::span<const Function> Functions();

// Where the factor is that multiplies the function's result. A half is one of the last axis.
enum class Gate : int { none, input2, second_half, first_half };

}  // namespace lanefuzz::reference
