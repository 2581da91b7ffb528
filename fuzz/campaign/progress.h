// How a campaign is going: its timeline, and a status on standard error. That is one live
// line on a terminal, and otherwise a plain line now and then.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string_view>

#include "fuzz/campaign/engine.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/state.h"

namespace lanefuzz {

class Progress {
 public:
  // The engines whose counts are not in the state yet.
  using Running = std::span<const EngineRun* const>;

  Progress(const Budget& budget, CampaignState& state);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Adds to the timeline and shows the status, each if it is due.
  void Update(Running running, double seconds_left);
  void Sample(Running running);
  // The status says so. Off a terminal it is shown early, if that takes a while.
  void SetShrinking(bool is_shrinking);
  // A line that stays.
  void Announce(std::string_view line) const;

 private:
  using Clock = std::chrono::steady_clock;

  lanefuzz::Sample Measure(Running running) const;
  void Print(std::string_view text) const;

  const Budget budget_;
  CampaignState& state_;
  const lanefuzz::Sample before_;  // this run
  const bool is_terminal_;
  Clock::time_point shown_, sampled_;
  std::optional<Clock::time_point> shrinking_since_;
  Clock::duration sample_period_;
};

}  // namespace lanefuzz
