#include "reference/survey.h"

#include <cmath>

namespace lanefuzz::reference {

void Survey::Add(std::span<const double> values, const Format& format) {
#pragma clang fp reassociate(on)
  // Sums, because they vectorise on every target. The first two are zero if their kind is absent.
  double fraction = 0, denormal = 0, total = 0;
  for (const double x : values) {
    const double size = std::abs(x);
    const double rest = DistanceToInteger(size);
    fraction += rest > 0 ? rest : 0;
    denormal += size < format.min_normal ? size : 0;
    total += size;
  }
  fractions |= fraction != 0;
  denormals |= denormal != 0;
  non_finite |= !std::isfinite(total);
}

}  // namespace lanefuzz::reference
