// When a run with a limit of time must end. Times are seconds since it began.
#pragma once

#include <algorithm>

namespace lanefuzz {

// A run may outlast its limit by a tenth or by ten seconds, whichever is more.
constexpr double GraceFor(double seconds) { return std::max(seconds / 10, 10.0); }

// Part of the grace makes up for time that went on shrinking. The next part is for the failures of
// the last slices, and the rest for starting the program and writing its reports.
constexpr double LatestSearch(double seconds) { return seconds + 0.4 * GraceFor(seconds); }
constexpr double LatestCheck(double seconds) { return seconds + 0.75 * GraceFor(seconds); }

// One failure gets a third of the time that is left, so that a slow one cannot end the search.
constexpr double LatestForOneFailure(double seconds, double now) {
  return now + std::max((LatestCheck(seconds) - now) / 3, 5.0);
}

}  // namespace lanefuzz
