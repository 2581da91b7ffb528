// The parts of a campaign that need no process. tools/tests runs whole ones.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/campaign/deadline.h"
#include "fuzz/campaign/files.h"
#include "fuzz/campaign/input_pool.h"
#include "fuzz/campaign/ruled_out.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/tally.h"
#include "testers/operators/registry.h"

namespace lanefuzz {
namespace {

using testing::Contains;
using testing::Not;

// The last operator has two variants.
std::vector<KernelGroup> Groups() {
  const Operator* varied = &FindOperator("depthwise_conv");
  return {{&FindOperator("add")}, {&FindOperator("conv")}, {varied, "avx2"}, {varied, "sse41"}};
}

struct Outcome {
  double wall = 0;
  std::vector<double> fuzzed = std::vector<double>(Groups().size());
};

// Plays a campaign of one job. The first group's first slices each end at once in a failure.
Outcome Play(double seconds, int failures, double seconds_to_sort) {
  Schedule schedule(Groups(), {.seconds = seconds});
  Outcome outcome;
  while (const std::optional<Slice> slice = schedule.Take(outcome.wall)) {
    const bool fails = slice->group == 0 && failures-- > 0;
    outcome.wall += fails ? seconds_to_sort : slice->seconds;
    outcome.fuzzed[slice->group] += fails ? 0 : slice->seconds;
    schedule.Return(*slice, outcome.wall, 1, fails ? seconds_to_sort : 0);
  }
  return outcome;
}

TEST(Schedule, SharesTimeAmongOperatorsAndThenVariants) {
  for (const double seconds : {6.0, 600.0, 36000.0}) {
    const Outcome outcome = Play(seconds, 0, 0);
    EXPECT_NEAR(outcome.wall, seconds, 0.05);
    EXPECT_NEAR(outcome.fuzzed[0], seconds / 3, seconds / 50);
    EXPECT_NEAR(outcome.fuzzed[3], seconds / 6, seconds / 50);
  }
}

TEST(Schedule, MakesUpForALittleSorting) {
  const Outcome outcome = Play(60, 2, 1.5);
  EXPECT_NEAR(outcome.wall, 63, 0.05);
  EXPECT_NEAR(outcome.fuzzed[0], 20, 1.5);
}

TEST(Schedule, EndlessFailuresNeitherStretchTheRunNorStarveOtherOperators) {
  const Outcome outcome = Play(60, 1000, 3);
  EXPECT_LE(outcome.wall, LatestCheck(60));
  EXPECT_NEAR(outcome.fuzzed[1], 20, 1.5);
}

TEST(Schedule, EveryLaneRunsHoweverLate) {
  const Outcome outcome = Play(1, 1, 100);
  for (const double seconds : std::span(outcome.fuzzed).subspan(1)) EXPECT_GT(seconds, 0);
}

TEST(Schedule, AllLanesPayForSlowStarts) {
  const std::vector<KernelGroup> groups(50, {&Operators().front()});
  Schedule schedule(groups, {.seconds = 60});
  std::vector<double> fuzzed(groups.size());
  double wall = 0;
  while (const std::optional<Slice> slice = schedule.Take(wall)) {
    fuzzed[slice->group] += slice->seconds;
    schedule.Return(*slice, wall += slice->seconds + 0.5, 1);
  }
  EXPECT_NEAR(wall, 60, 0.5);
  for (const double seconds : std::span(fuzzed).subspan(1)) EXPECT_NEAR(seconds, 0.7, 0.05);
}

TEST(Schedule, TriesEveryGroupSoonInBothWaysAndKeepsTheSanitizedShare) {
  for (const double seconds : {60.0, 600.0, 36000.0}) {
    Schedule schedule(Groups(), {.seconds = seconds}, Turns::kOfInstrumented);
    std::vector<double> all(Groups().size()), sanitized(all);
    std::set<std::pair<size_t, bool>> early;
    double wall = 0;
    while (const std::optional<Slice> slice = schedule.Take(wall)) {
      if (all[slice->group] < 1) early.emplace(slice->group, slice->is_sanitized);
      all[slice->group] += slice->seconds;
      sanitized[slice->group] += slice->is_sanitized ? slice->seconds : 0;
      schedule.Return(*slice, wall += slice->seconds + 0.01, 1);
    }
    EXPECT_EQ(early.size(), 2 * all.size());
    EXPECT_NEAR(all[0], seconds / 3, seconds / 50);
    for (size_t i = 0; i < all.size(); ++i)
      EXPECT_NEAR(sanitized[i] / all[i], kSanitizedShare, 0.04) << seconds;
  }
}

TEST(Schedule, SanitizesAPrebuiltLibraryOnlyOnceThatIsWorthAStart) {
  for (const auto& [seconds, share] : {std::pair(1.0, 0.0), {3600.0, kSanitizedShareOfPrebuilt}}) {
    Schedule schedule(Groups(), {.seconds = seconds}, Turns::kOfPrebuilt);
    double wall = 0, sanitized = 0;
    while (const std::optional<Slice> slice = schedule.Take(wall)) {
      sanitized += slice->is_sanitized ? slice->seconds : 0;
      schedule.Return(*slice, wall += slice->seconds + 0.01, 1);
    }
    EXPECT_NEAR(sanitized / wall, share, 0.005) << seconds;
  }
}

TEST(Schedule, AShortRunOrOneThatCountsCasesIsSanitizedThroughout) {
  for (const Budget& budget : {Budget{.seconds = 1}, Budget{.seconds = 60, .cases = 1000}})
    EXPECT_TRUE(Schedule(Groups(), budget, Turns::kOfInstrumented)
                    .Take(0)
                    .value_or(Slice{.is_sanitized = false})
                    .is_sanitized);
}

TEST(Schedule, GivesOutEveryCaseAndKeepsThoseOfAHeldOperator) {
  const std::vector<KernelGroup> groups = Groups();
  Schedule schedule(groups, {.cases = 1001, .jobs = 2});
  std::vector<uint64_t> cases(groups.size());
  const auto drain = [&](const std::set<const Operator*>& held) {
    while (const std::optional<Slice> slice = schedule.Take(0, held)) {
      const uint64_t used = std::min<uint64_t>(slice->cases, 100);
      cases[slice->group] += used;
      schedule.Return(*slice, 0, used);
    }
  };
  drain({groups[0].op});
  EXPECT_EQ(cases, (std::vector<uint64_t>{0, 334, 167, 167}));
  drain({});
  EXPECT_EQ(cases[0], 333U);
}

TEST(InputPool, ALargeCorpusGrowsOnlyFromAnEngineThatSawAllOfIt) {
  const Operator& op = Operators().front();
  const CorpusFolder folder(std::filesystem::path(testing::TempDir()) / "pool" / op.name);
  InputPool pool(op, folder);
  Random random(1);
  const auto slice = [&](bool cut, const std::vector<std::string>& kept) {
    const auto first_inputs = std::make_unique<FirstInputs>();
    pool.Open("", random, *first_inputs);
    first_inputs->cut = cut;
    pool.Close("", *first_inputs, kept);
    return FilesBelow(folder.path()).size();
  };
  std::vector<std::string> many(2000);
  for (size_t i = 0; i < many.size(); ++i) many[i] = std::to_string(10000 + i);
  EXPECT_EQ(slice(true, many), 2000U);
  EXPECT_EQ(slice(true, {"fresh"}), 2000U);
  EXPECT_EQ(slice(false, {"fresh", many[0]}), 2001U);
  std::filesystem::remove_all(folder.path());
}

TEST(InputPool, OurEngineGoesOnWhereItEndedAndTriesEachInputOnce) {
  const Operator& op = Operators().front();
  const CorpusFolder folder(std::filesystem::path(testing::TempDir()) / "turns" / op.name);
  InputPool pool(op, folder);
  pool.Add("stored");
  Random random(1);
  const auto resume = [&](const std::string& variant) {
    auto job = std::make_unique<SharedJob>();
    pool.Resume(variant, random, job->first_inputs, job->population);
    return job;
  };
  const auto first = resume("avx2");
  EXPECT_EQ(first->first_inputs.Take(), "stored");
  EXPECT_EQ(first->first_inputs.Take(), std::nullopt);
  first->population.Add("parent");
  first->population.features.set(7);
  pool.Suspend("avx2", first->first_inputs, first->population);
  EXPECT_EQ(FilesBelow(folder.path()).size(), 2U);

  const auto second = resume("avx2"), other = resume("sse41");
  EXPECT_EQ(second->first_inputs.count, 0U);
  EXPECT_EQ(second->population.parents[0].view(), "parent");
  EXPECT_TRUE(second->population.features[7]);
  EXPECT_EQ(other->first_inputs.count, 2U);
  EXPECT_TRUE(other->population.features.none());
  std::filesystem::remove_all(folder.path());
}

std::vector<std::string> GapsOf(const char* domain) {
  const Kernel kernel(
      {.name = "k", .op = "max_pool", .type = Type::u8, .domain = domain, .tiles = "window=4"});
  Tallies tallies;
  ListKernel(kernel, tallies);
  Report report{.kernels = tallies.kernels};
  report.kernels[0].cases = 1;
  MarkRuledOut({&kernel}, report);
  return report.kernels[0].Gaps();
}

TEST(RuledOut, IsWhatTheTypeOrDomainForbidsAndNoMore) {
  const auto any = GapsOf("");
  const auto narrow = GapsOf("kernel == 3x3 and padding == 0");
  for (const char* gap : {"1x1", "padding", "window over 25", "window % 4 == 0"}) {
    EXPECT_THAT(any, Contains(gap));
    EXPECT_THAT(narrow, Not(Contains(gap)));
  }
  for (const char* gap : {"3x3", "dilation", "over 4096 channels", "window % 4 == 1"})
    EXPECT_THAT(narrow, Contains(gap));
  EXPECT_THAT(any, Not(Contains("non-finite output")));
}

}  // namespace
}  // namespace lanefuzz
