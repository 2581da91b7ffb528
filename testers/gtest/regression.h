// What a regression test calls. The kernel runs in a worker, so even a crash is an ordinary test
// failure. The variables LANEFUZZ_WORKER and LANEFUZZ_PLUGIN name the two.
//
// All use of GoogleTest is in this header, so that the packaged library suits any version of it.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "testers/gtest/setup.h"

namespace lanefuzz {
namespace internal {

struct Outcome {
  enum { kPassed, kSkipped, kFailed } result;
  std::string message;
};

__attribute__((visibility("default"))) Outcome RunRegression(bool to_fail, std::string_view kernel,
                                                             std::string_view op,
                                                             const std::vector<Setup>& setups);

__attribute__((visibility("default"))) Outcome RunRegression(bool to_fail, std::string_view kernel,
                                                             std::string_view case_line);

inline void Report(const Outcome& outcome) {
  if (outcome.result == Outcome::kSkipped) GTEST_SKIP() << outcome.message;
  if (outcome.result == Outcome::kFailed) FAIL() << outcome.message;
}

}  // namespace internal

// Both fail if the kernel is gone or declines the case, and skip on a CPU that cannot run it.
// Each set-up is whole: it takes nothing from the one before.
inline void ExpectPass(std::string_view kernel, std::string_view op,
                       const std::vector<Setup>& setups) {
  internal::Report(internal::RunRegression(false, kernel, op, setups));
}

inline void ExpectPass(std::string_view kernel, std::string_view case_line) {
  internal::Report(internal::RunRegression(false, kernel, case_line));
}

// For a bug in an outside library: passes while the case fails, and fails once it is fixed.
inline void ExpectKnownBug(std::string_view kernel, std::string_view op,
                           const std::vector<Setup>& setups) {
  internal::Report(internal::RunRegression(true, kernel, op, setups));
}

inline void ExpectKnownBug(std::string_view kernel, std::string_view case_line) {
  internal::Report(internal::RunRegression(true, kernel, case_line));
}

}  // namespace lanefuzz
