#include "fuzz/target/pace.h"

#include <gtest/gtest.h>

#include "fuzz/target/threads.h"
#include "testers/case/bytes.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;

// After cases that take this long to set up, and a nanosecond for each unit of work.
Pace PaceWith(double set_up) {
  Pace pace;
  for (size_t i = 0; i < 100 * Pace::kSizes; ++i)
    pace.Note(i % Pace::kSizes, set_up + std::ldexp(1e-9, static_cast<int>(i % Pace::kSizes)));
  return pace;
}

TEST(Pace, HoldsBackOnlyTheSizesThatTakeLonger) {
  constexpr size_t kLargest = Pace::kSizes - 1;
  EXPECT_EQ(Pace().Chance(kLargest), 1);
  EXPECT_EQ(PaceWith(10e-6).Chance(10), 1);
  EXPECT_NEAR(PaceWith(10e-6).Chance(kLargest), 0.14, 0.01);
  EXPECT_EQ(PaceWith(500e-6).Chance(kLargest), 1);
}

TEST(Pace, SizesACaseByItsWork) {
  const auto size_of = [](const char* line) {
    const Case c = ParseCase(line);
    return Pace::SizeOf(*c.op, Encode(c));
  };
  EXPECT_EQ(size_of("max_pool channels=32"), size_of("max_pool channels=16") + 1);
  EXPECT_EQ(size_of("max_pool input=32x32 channels=64"), Pace::kSizes - 1);
}

TEST(Threads, WaitWhileAPoolHasHadItsShareAndComeInCrowdsOnlyLater) {
  const auto job = std::make_unique<SharedJob>();
  job->case_limit = UINT64_MAX;
  job->elapsed = SharedJob::Clock::duration(1s).count();
  EXPECT_TRUE(AffordsThreads(*job, 16));
  EXPECT_FALSE(AffordsThreads(*job, 64));
  job->threads_time = 200ms;
  EXPECT_TRUE(AffordsThreads(*job, 1));
  EXPECT_FALSE(AffordsThreads(*job, 2));
  job->case_limit = 1000;
  EXPECT_TRUE(AffordsThreads(*job, 64));
}

}  // namespace
}  // namespace lanefuzz
