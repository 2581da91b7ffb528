#include "tools/campaign/schedule.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lanefuzz {
namespace {

// Between slices, jobs share their corpus and learn of each other's findings.
constexpr double kLongestSeconds = 30;
constexpr double kMostCases = 500'000;
constexpr double kShortestSeconds = 0.02;
constexpr double kUnlimitedSeconds = 1e9, kUnlimitedCases = 1e15;

}  // namespace

Schedule::Schedule(const std::vector<Lane>& lanes, const Budget& budget)
    : budget_(budget),
      seconds_left_(budget.jobs, budget.seconds.value_or(kUnlimitedSeconds)),
      cases_left_(budget.cases ? static_cast<double>(*budget.cases) : kUnlimitedCases) {
  std::multiset<const Operator*> ops;
  for (const Lane& lane : lanes) ops.insert(lane.op);
  const size_t distinct = std::set(ops.begin(), ops.end()).size();
  for (const Lane& lane : lanes)
    accounts_.push_back({1.0 / static_cast<double>(distinct * ops.count(lane.op))});
}

std::optional<Slice> Schedule::Take(int job) {
  if (accounts_.empty() || seconds_left_[job] < kShortestSeconds / 2 || cases_left_ < 1)
    return std::nullopt;
  const auto behind = [](const Account& a, const Account& b) {
    return a.spent / a.share < b.spent / b.share;
  };
  const auto account = std::min_element(accounts_.begin(), accounts_.end(), behind);
  const double total =
      budget_.cases ? static_cast<double>(*budget_.cases) : *budget_.seconds * budget_.jobs;
  const double due = total * account->share - account->spent;
  double seconds = seconds_left_[job];
  double cases = kUnlimitedCases;
  if (budget_.cases) {
    cases = std::min(
        {std::max(std::ceil(due), 1.0), std::ceil(total / budget_.jobs), kMostCases, cases_left_});
    if (budget_.seconds)
      seconds = std::min(seconds, *budget_.seconds * budget_.jobs * account->share);
  } else {
    seconds = std::min({std::max(due, kShortestSeconds), kLongestSeconds, seconds});
  }
  const auto lane = static_cast<size_t>(account - accounts_.begin());
  const Slice slice{lane, seconds, static_cast<uint64_t>(cases)};
  Spend(job, lane, seconds, cases);
  return slice;
}

void Schedule::Return(int job, const Slice& slice, double seconds_used, uint64_t cases_used) {
  Spend(job, slice.lane, seconds_used - slice.seconds,
        static_cast<double>(cases_used) - static_cast<double>(slice.cases));
}

void Schedule::Spend(int job, size_t lane, double seconds, double cases) {
  accounts_[lane].spent += budget_.cases ? cases : seconds;
  seconds_left_[job] -= seconds;
  if (budget_.cases) cases_left_ -= cases;
}

}  // namespace lanefuzz
