// Keeps generated values small enough to be squared, summed or put into an exponential.
#pragma once

#include <cmath>

#include "testers/case/operator.h"

namespace lanefuzz::operators {

// For Operand::adapt. A value above 2^kExponent keeps its mantissa and comes down to that size. One
// special value spoils all that its row is part of, so only one row in kOneIn keeps the large ones.
template <int kExponent, uint64_t kOneIn>
void Moderate(const Settings& s, const Generated& tensor) {
  const Data data = s[fields::kData];
  if (!tensor.format.is_float() || data < Data::extremes) return;
  const double limit = std::ldexp(1, kExponent);
  const auto length = static_cast<size_t>(tensor.shape[tensor.shape.rank - 1]);
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    double& value = tensor.values[i];
    int exponent = 0;
    if (data != Data::special) {
      if (std::abs(value) > limit) value = std::frexp(value, &exponent) * limit;
    } else if (!(std::abs(value) <= 1) && Mix(tensor.bits, i / length) % kOneIn != 0) {
      value = 1;
    }
  }
}

}  // namespace lanefuzz::operators
