#include "fuzz/campaign/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "fuzz/campaign/tally.h"
#include "testers/text/printable.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostSamples = 400;

}  // namespace

Progress::Progress(const Budget& budget, CampaignState& state)
    : budget_(budget),
      state_(state),
      before_(Measure({})),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      shown_(Clock::now()),
      sample_period_(500ms) {}

Progress::~Progress() { Print(""); }

void Progress::Update(Running running, double seconds_left) {
  if (Clock::now() - sampled_ >= sample_period_) Sample(running);
  const bool is_news =
      shrinking_since_ && shown_ < *shrinking_since_ + 2s && Clock::now() >= *shrinking_since_ + 2s;
  if (!is_news && Clock::now() - shown_ < (is_terminal_ ? 250ms : 15000ms)) return;
  shown_ = Clock::now();
  const lanefuzz::Sample now = Measure(running);
  const uint64_t cases = now.cases - before_.cases;
  const std::string left = budget_.seconds ? fmt::format("{:.0f} s", seconds_left)
                                           : fmt::format("{} cases", *budget_.cases - cases);
  Print(fmt::format("{} left, {} cases, {:.0f}/s, {} features, {} findings{}{}", left, cases,
                    static_cast<double>(cases) / std::max(now.seconds - before_.seconds, 0.01),
                    now.features, state_.CountNew(), shrinking_since_ ? ", shrinking" : "",
                    is_terminal_ ? "" : "\n"));
}

void Progress::Sample(Running running) {
  sampled_ = Clock::now();
  std::vector<lanefuzz::Sample>& timeline = state_.timeline;
  if (timeline.size() >= kMostSamples) {
    for (size_t i = 0; 2 * i < timeline.size(); ++i) timeline[i] = timeline[2 * i];
    timeline.resize((timeline.size() + 1) / 2);
    sample_period_ *= 2;
  }
  timeline.push_back(Measure(running));
}

void Progress::SetShrinking(bool is_shrinking) {
  shrinking_since_ = is_shrinking ? std::optional(Clock::now()) : std::nullopt;
}

void Progress::Announce(std::string_view line) const { Print(fmt::format("{}\n", line)); }

Sample Progress::Measure(Running running) const {
  Tallies now = state_.tallies;
  for (const EngineRun* run : running) AddTallies(*run, budget_.jobs, now);
  return {now.seconds, now.cases, CountFeatures(now.kernels)};
}

// In place of the live line. The terminal may have gone, which is no reason to stop.
void Progress::Print(std::string_view text) const {
  std::fputs(fmt::format("{}{}", is_terminal_ ? "\r\x1b[K" : "", Printable(text)).c_str(), stderr);
}

}  // namespace lanefuzz
