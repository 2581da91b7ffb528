// Keeps the slower sizes of cases from taking most of a search's time. Most bugs show on small
// cases, but a library that takes long to set any case up gains nothing by keeping to those.
#pragma once

#include <array>
#include <string_view>

#include "testers/case/operator.h"

namespace lanefuzz {

class Pace {
 public:
  // Each is twice as much work as the one before.
  static constexpr size_t kSizes = 18;

  static size_t SizeOf(const Operator& op, std::string_view input);

  // That a mutant of this size is to be run. It falls as such cases take longer than the quickest.
  double Chance(size_t size) const;
  void Note(size_t size, double seconds);

 private:
  struct Timing {
    int count = 0;
    double logarithm = 0;  // a mean of those of the latest times, which one slow case moves little
  };

  std::array<Timing, kSizes> timings_;
};

}  // namespace lanefuzz
