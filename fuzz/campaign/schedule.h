// Shares a campaign's time, or its cases, equally among operators, and an operator's among its
// variants. With a count of cases and no limit of time it ignores the clock, so a run repeats.
//
// Where the kernels can also run without sanitizers, a group takes turns with and without them, in
// slices that start short and grow. So every group is soon tried.
//
// Times are seconds on the wall since the run began.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "fuzz/campaign/engine.h"

namespace lanefuzz {

// Of a group's time. Beside a prebuilt library, sanitizers see only its calls into the C library.
inline constexpr double kSanitizedShare = 1.0 / 8, kSanitizedShareOfPrebuilt = 1.0 / 32;

enum class Turns { kNone, kOfInstrumented, kOfPrebuilt };

struct Budget {
  std::optional<double> seconds;  // for each job
  std::optional<uint64_t> cases;  // for all together
  int jobs = 1;
};

struct Slice {
  size_t group;
  double seconds;
  uint64_t cases;
  double start;
  bool is_sanitized = true;
};

class Schedule {
 public:
  // Only a budget of time alone takes turns.
  Schedule(const std::vector<KernelGroup>& groups, const Budget& budget,
           Turns turns = Turns::kNone);

  // A slice of the group that is furthest behind, if one whose operator is not `held` is due any.
  // Every group gets one slice, however late.
  std::optional<Slice> Take(double now, const std::set<const Operator*>& held = {});
  // Settles what a slice took. The part that went on sorting a failure is made up for.
  void Return(const Slice& slice, double now, uint64_t cases, double seconds_sorting = 0);
  // Moves the end, as far as the deadline allows, and returns by how much.
  double Extend(double seconds);

  double SecondsLeft(double now) const;

 private:
  struct Account {
    const Operator* op;
    double share;
    double spent = 0;      // in cases if the budget has them, or else in seconds
    double sanitized = 0;  // of those seconds
    bool has_run = false;
  };

  void Advance(double now);
  // For a first slice: its part of the time that the groups which have not run can still expect.
  double FairFirstSlice(const Account& account, double left) const;
  void TakeTurn(const Account& account, Slice& slice) const;
  double MeanOverrun() const { return overrun_ / std::max(returned_, 1); }
  double Charge(const Slice& slice) const;
  void Book(const Slice& slice, double amount);

  Budget budget_;
  Turns turns_;
  std::vector<Account> accounts_;
  double extension_ = 0;
  double cases_left_;
  // The seconds that all jobs have been charged up to `updated_`, with `busy_` of them in a slice.
  double seconds_used_ = 0, updated_ = 0;
  int busy_ = 0;
  // By how much slices have outlasted their time: a target takes long to start under an emulator.
  double overrun_ = 0;
  int returned_ = 0;
};

}  // namespace lanefuzz
