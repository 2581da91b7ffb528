// Shares a campaign's time, or its cases, equally among operators, and an operator's among its
// variants. With a count of cases and one job it does not look at the clock, so a run repeats.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/campaign/engine.h"

namespace lanefuzz {

struct Budget {
  std::optional<double> seconds;  // for each job
  std::optional<uint64_t> cases;  // for all together
  int jobs = 1;
};

struct Slice {
  size_t lane;
  double seconds;
  uint64_t cases;
};

class Schedule {
 public:
  Schedule(const std::vector<Lane>& lanes, const Budget& budget);

  // The job's next slice, of the lane that is furthest behind; nothing when the job is done.
  std::optional<Slice> Take(int job);
  // Gives back what a slice did not use.
  void Return(int job, const Slice& slice, double seconds_used, uint64_t cases_used);

 private:
  struct Account {
    double share;
    double spent = 0;  // in cases if the budget has them, or else in seconds
  };

  void Spend(int job, size_t lane, double seconds, double cases);

  Budget budget_;
  std::vector<Account> accounts_;
  std::vector<double> seconds_left_;  // by job
  double cases_left_;
};

}  // namespace lanefuzz
