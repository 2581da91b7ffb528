#include "fuzz/campaign/schedule.h"

#include <algorithm>
#include <cmath>

#include "fuzz/campaign/deadline.h"

namespace lanefuzz {
namespace {

// Between slices, jobs share their corpus and learn of each other's findings. Each slice starts by
// running that corpus again, so a long campaign takes long ones.
constexpr double kUsualSeconds = 30, kSlicesInALongRun = 200;
constexpr double kMostCases = 500'000;
constexpr double kShortestSeconds = 0.02, kShortestShare = 0.02;
// A turn lasts this long at least, and this many times what its group has had or a start takes.
constexpr double kShortestTurn = 0.1, kTurnGrowth = 3;
constexpr double kLeastForTurns = 0.5;  // instrumented kernels with less are always sanitized
constexpr double kUnlimitedSeconds = 1e9, kUnlimitedCases = 1e15;

}  // namespace

Schedule::Schedule(const std::vector<KernelGroup>& groups, const Budget& budget, Turns turns)
    : budget_(budget),
      turns_(turns),
      cases_left_(budget.cases ? static_cast<double>(*budget.cases) : kUnlimitedCases) {
  std::multiset<const Operator*> ops;
  for (const KernelGroup& group : groups) ops.insert(group.op);
  const size_t distinct = std::set(ops.begin(), ops.end()).size();
  for (const KernelGroup& group : groups)
    accounts_.push_back({group.op, 1.0 / static_cast<double>(distinct * ops.count(group.op))});
}

double Schedule::SecondsLeft(double now) const {
  return budget_.seconds ? std::max(*budget_.seconds + extension_ - now, 0.0) : kUnlimitedSeconds;
}

std::optional<Slice> Schedule::Take(double now, const std::set<const Operator*>& held) {
  Advance(now);
  const double left = SecondsLeft(now);
  Account* next = nullptr;
  for (Account& account : accounts_) {
    if (held.contains(account.op) || (account.has_run && left < kShortestSeconds)) continue;
    if (next == nullptr || account.spent / account.share < next->spent / next->share)
      next = &account;
  }
  if (next == nullptr) return std::nullopt;

  Slice slice{static_cast<size_t>(next - accounts_.data()), left, 0, now};
  double cases = kUnlimitedCases;
  if (budget_.cases) {
    const auto total = static_cast<double>(*budget_.cases);
    cases = std::min({std::ceil(total * next->share - next->spent), std::ceil(total / budget_.jobs),
                      kMostCases, cases_left_});
    if (cases < 1) return std::nullopt;
    if (budget_.seconds)
      slice.seconds = std::min(left, *budget_.seconds * budget_.jobs * next->share);
  } else {
    const double due = (seconds_used_ + left * budget_.jobs) * next->share - next->spent;
    const double shortest = *budget_.seconds * std::min(kShortestShare, next->share);
    const double longest = std::max(kUsualSeconds, *budget_.seconds / kSlicesInALongRun);
    slice.seconds = std::min({std::max(due, shortest), longest, left});
    if (!next->has_run) slice.seconds = std::min(slice.seconds, FairFirstSlice(*next, left));
    if (turns_ != Turns::kNone) TakeTurn(*next, slice);
  }
  slice.seconds = std::max(slice.seconds, kShortestSeconds);
  slice.cases = static_cast<uint64_t>(cases);
  Book(slice, Charge(slice));
  next->has_run = true;
  if (budget_.cases) cases_left_ -= cases;
  ++busy_;
  return slice;
}

void Schedule::Return(const Slice& slice, double now, uint64_t cases, double seconds_sorting) {
  Advance(now);
  --busy_;
  if (seconds_sorting == 0) {
    overrun_ += std::max(now - slice.start - slice.seconds, 0.0);
    ++returned_;
  }
  const double excused = Extend(seconds_sorting / budget_.jobs) * budget_.jobs;
  seconds_used_ -= excused;
  Book(slice, Charge({slice.group, now - slice.start - excused, cases}) - Charge(slice));
  if (budget_.cases) cases_left_ += static_cast<double>(slice.cases) - static_cast<double>(cases);
}

double Schedule::Extend(double seconds) {
  const double limit = budget_.seconds.value_or(0);
  const double granted = std::min(seconds, LatestSearch(limit) - limit - extension_);
  extension_ += granted;
  return granted;
}

void Schedule::Advance(double now) {
  seconds_used_ += busy_ * (now - updated_);
  updated_ = now;
}

double Schedule::FairFirstSlice(const Account& account, double left) const {
  double seconds = left * budget_.jobs, shares = 0;
  for (const Account& other : accounts_) {
    if (other.has_run) continue;
    seconds -= MeanOverrun();
    shares += other.share;
  }
  return seconds * account.share / shares;
}

// A sanitized turn comes once it is worth its start, and pays in advance for the next turn.
// Instrumented kernels get one before their time is up, whatever it costs.
void Schedule::TakeTurn(const Account& account, Slice& slice) const {
  const bool is_prebuilt = turns_ == Turns::kOfPrebuilt;
  const double budget = *budget_.seconds * budget_.jobs * account.share;
  if (!is_prebuilt && budget < kLeastForTurns) return;
  const double least = std::max(kShortestTurn, kTurnGrowth * MeanOverrun());
  const double turn = std::min(std::max(least, kTurnGrowth * account.spent), slice.seconds);
  const double share = is_prebuilt ? kSanitizedShareOfPrebuilt : kSanitizedShare;
  const double owed = share * (account.spent + turn) - account.sanitized;
  const bool is_late =
      !is_prebuilt && account.sanitized == 0 && 2 * (account.spent + turn) > budget;
  slice.is_sanitized = account.has_run && (owed >= least || is_late);
  slice.seconds = slice.is_sanitized ? std::min(owed, turn) : turn;
}

void Schedule::Book(const Slice& slice, double amount) {
  Account& account = accounts_[slice.group];
  account.spent += amount;
  if (slice.is_sanitized) account.sanitized += amount;
}

double Schedule::Charge(const Slice& slice) const {
  return budget_.cases ? static_cast<double>(slice.cases) : slice.seconds;
}

}  // namespace lanefuzz
