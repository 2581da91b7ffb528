// Sets the fuzzer, or a baseline tester, on kernels that may be faulty.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "fuzz/report/report.h"
#include "tools/benchmarks/build.h"

namespace lanefuzz::bench {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

// An unaided `lanefuzz fuzz` with one job.
struct Search {
  std::vector<std::string> options;  // that choose the kernels, and the engine
  uint32_t seed = 0;
  double seconds = 0;
  bool shrinks = false;  // otherwise it ends at the first failure
  Build build = Build::Current();

  // Thrown if the program does not take the kernels, or none of them runs.
  struct Refusal : std::runtime_error {
    using runtime_error::runtime_error;
  };

  // Seconds since the program started.
  struct Moment {
    double wall = kNever, processor = kNever;
  };
  // A campaign saves its report when a case fails, and again once that is shrunk. This shows each
  // to `is_enough`, until that returns true or the campaign ends.
  void Watch(const std::function<bool(const Report&, Moment)>& is_enough) const;

  struct Result {
    Moment failure;  // the first
    std::optional<Case> shrunk;
  };
  Result Run() const;
};

// On its fixed grid, or else on random shapes for so many seconds. Nothing if it has no test for
// the operator.
std::optional<bool> BaselineFinds(const std::filesystem::path& plugin, const std::string& op = "",
                                  double seconds = 0);
// Of what that returns.
const char* WordFor(std::optional<bool> found);
// Throws std::runtime_error if either kind fails the built-in kernels as they are.
void RequireQuietBaselines(double seconds);

}  // namespace lanefuzz::bench
