#include "fuzz/target/large_cases.h"

#include <gtest/gtest.h>

#include <array>
#include <memory>

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;

struct Spent {
  std::array<int, kRungs> cases{};
  double share_of_time = 0;
};

// A job whose small cases take 100 microseconds, and whose large ones a nanosecond a unit of cost.
Spent Simulate(uint64_t case_limit, SharedJob::Clock::duration time_limit,
               size_t first_inputs = 0) {
  const auto job = std::make_unique<SharedJob>();
  job->case_limit = case_limit;
  job->time_limit = time_limit;
  job->first_inputs.count = first_inputs;
  Spent spent;
  while (job->cases < case_limit && job->elapsed < time_limit.count()) {
    job->first_inputs.Take();
    ++job->cases;
    const uint32_t growth = NextGrowth(*job, "");
    const auto taken = growth != 0 ? 1ns * static_cast<int64_t>(CostOfRung(RungOf(growth))) : 100us;
    job->elapsed += taken.count();
    if (growth == 0) continue;
    ++spent.cases[RungOf(growth)];
    ChargeLargeCase(*job, growth, taken);
  }
  spent.share_of_time = 1.0 * job->large_time.count() / job->elapsed;
  return spent;
}

TEST(LargeCases, AreOneInSoManyWhereCasesAreCounted) {
  const Spent spent = Simulate(320'000, 1000h);
  int all = 0;
  for (const int count : spent.cases) {
    EXPECT_GT(count, 0);
    all += count;
  }
  EXPECT_EQ(all, 10'000);
}

TEST(LargeCases, TakeTheirShareOfTheTimeOtherwise) {
  const Spent spent = Simulate(UINT64_MAX, 30s);
  EXPECT_NEAR(spent.share_of_time, kShareOfLargeCases, 0.02);
  EXPECT_GT(spent.cases.back(), 0);
}

TEST(LargeCases, DisplaceNoFirstInput) {
  EXPECT_EQ(Simulate(640, 1000h, 640).share_of_time, 0);
  EXPECT_GT(Simulate(640, 1000h, 639).share_of_time, 0);
}

}  // namespace
}  // namespace lanefuzz
