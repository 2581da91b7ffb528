// Sets the fuzzer, or the baseline tester, on a plug-in that may be faulty.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>

#include "testers/case/case.h"

namespace lanefuzz::bench {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

// An unaided `lanefuzz fuzz` with one job.
struct Search {
  std::filesystem::path plugin;
  std::string op;  // empty for all
  std::string engine = "libfuzzer";
  std::string arch;  // empty for this machine's
  uint32_t seed = 0;
  double seconds = 0;
  bool shrinks = false;  // otherwise it ends at the first failure

  struct Result {
    double seconds = kNever;  // on the wall, from starting the program to the first failure
    std::optional<Case> shrunk;
  };
  Result Run() const;
};

// Nothing if it has no test for the operator.
std::optional<bool> BaselineFinds(const std::filesystem::path& plugin, const std::string& op = "");

}  // namespace lanefuzz::bench
