#include "reference/survey.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "reference/vectorized.h"

namespace lanefuzz::reference {

void Survey::Add(std::span<const double> values, const Precision& precision) {
  if (values.empty()) return;
  Vectorized([=, this, min_normal = precision.min_normal] {
#pragma clang fp reassociate(on)
    // Sums, because they vectorise on every target. The first two are zero if their kind is absent.
    double fraction = 0, denormal = 0, total = 0;
    for (const double x : values) {
      const double size = std::abs(x);
      const double rest = DistanceToInteger(size);
      fraction += rest > 0 ? rest : 0;
      denormal += size < min_normal ? size : 0;
      total += size;
    }
    fractions |= fraction != 0;
    denormals |= denormal != 0;
    non_finite |= !std::isfinite(total);
  });
}

Extremes RangeOf(std::span<const double> values) {
  return Vectorized([=] {
    constexpr size_t kLanes = 8;
    using Lanes = double __attribute__((ext_vector_type(kLanes)));
    Lanes least = HUGE_VAL, most = -HUGE_VAL, next;
    size_t i = 0;
    for (; i + kLanes <= values.size(); i += kLanes) {
      std::memcpy(&next, &values[i], sizeof next);
      least = next < least ? next : least;
      most = next > most ? next : most;
    }
    Extremes all = {HUGE_VAL, -HUGE_VAL};
    for (size_t lane = 0; lane < kLanes; ++lane)
      all = {std::min<double>(all.least, least[lane]), std::max<double>(all.most, most[lane])};
    for (const double x : values.subspan(i)) all = {std::min(all.least, x), std::max(all.most, x)};
    return all;
  });
}

}  // namespace lanefuzz::reference
