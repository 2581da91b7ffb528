#include "fuzz/target/large_cases.h"

#include <algorithm>

#include "testers/case/random.h"

namespace lanefuzz {
namespace {

// At the pace of the large cases so far, it ends in time and at most doubles what has elapsed.
int HighestRung(const SharedJob& job) {
  if (job.large_cost == 0) return 0;
  const auto left = job.time_limit.count() - job.elapsed;
  const auto room = job.CountsCases() ? left : std::min(left, job.elapsed.load());
  const double pace = static_cast<double>(job.large_time.count()) / job.large_cost;
  int rung = 0;
  while (rung + 1 < kRungs && pace * CostOfRung(rung + 1) <= static_cast<double>(room)) ++rung;
  return rung;
}

}  // namespace

uint32_t DrawGrowth(uint64_t seed, int highest_rung) {
  Random random(seed);
  int rung = 0;
  while (rung < highest_rung && random.OneIn(4)) ++rung;
  return MakeGrowth(rung, random.Next());
}

uint32_t NextGrowth(const SharedJob& job, std::string_view input) {
  if (job.without_large_cases || !job.first_inputs.HaveRun() || job.cases < kCasesPerLargeCase)
    return 0;
  const bool is_due = job.CountsCases() ? job.cases % kCasesPerLargeCase == 0
                                        : job.large_time.count() < kShareOfLargeCases * job.elapsed;
  return is_due ? DrawGrowth(Mix(Hash(input), job.cases), HighestRung(job)) : 0;
}

void ChargeLargeCase(SharedJob& job, uint32_t growth, SharedJob::Clock::duration taken) {
  job.large_cost += CostOfRung(RungOf(growth));
  job.large_time += taken;
}

}  // namespace lanefuzz
