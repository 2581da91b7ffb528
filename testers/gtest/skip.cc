// Skips every test of a program if the file that LANEFUZZ_SKIP_REASON names is not empty. The build
// fills it when a suite's library is no longer the version that the tests were written for.

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace {

class Skipper : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override {
    const char* path = std::getenv("LANEFUZZ_SKIP_REASON");
    std::ifstream file(path != nullptr ? path : "");
    if (std::string reason; std::getline(file, reason)) GTEST_SKIP() << reason;
  }
};

[[maybe_unused]] const bool is_listening =
    (testing::UnitTest::GetInstance()->listeners().Append(new Skipper), true);

}  // namespace
