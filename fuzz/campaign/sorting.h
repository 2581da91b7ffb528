// Takes a campaign's waiting failures through triage, and says what it finds.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/campaign/progress.h"
#include "fuzz/campaign/quick_judge.h"
#include "fuzz/campaign/state.h"
#include "fuzz/triage/triage.h"

namespace lanefuzz {

// What the backend throws is passed on, once the state holds all that was learned.
class Sorting {
 public:
  using Until = std::optional<Allowance::Clock::time_point>;

  Sorting(Judge& judge, QuickJudge quick, CampaignState& state, Progress& progress)
      : judge_(judge), quick_(std::move(quick)), state_(state), progress_(progress) {}

  // Of a waiting failure. It waits on if there was no time to confirm it.
  void Sort(const Failure& failure, Until until);
  // Counts each waiting failure that a finding is already known to cover.
  void SortWithoutRunning();
  // Gives each unfinished finding another turn. Returns whether there was one.
  bool FinishFindings(Until until);

 private:
  void Change(const Failure& failure,
              const std::function<void(Sorter&, std::vector<Finding>&)>& change);

  Judge& judge_;
  QuickJudge quick_;
  Sorter sorter_{judge_}, quick_sorter_{quick_};  // each remembers its own verdicts
  CampaignState& state_;
  Progress& progress_;
};

}  // namespace lanefuzz
