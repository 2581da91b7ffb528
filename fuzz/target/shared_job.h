// The memory that a supervisor shares with one fuzz target. The supervisor can read it at any
// moment, and still can after the target has died.
#pragma once

#include <algorithm>
#include <atomic>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "fuzz/target/features.h"
#include "testers/case/bytes.h"
#include "testers/check/kernel.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

template <size_t kCapacity>
struct FixedText {
  size_t size;
  char chars[kCapacity];

  // What does not fit is cut off.
  void Assign(std::string_view text) { size = text.copy(chars, kCapacity); }
  std::string_view view() const { return {chars, std::min(size, kCapacity)}; }
};

using Input = FixedText<kMaxInputBytes>;

// The inputs that a run opens with. An engine gets them from its mutator, so both engines run them
// in the supervisor's order, and neither has to finish a corpus that is too large for its time.
struct FirstInputs {
  static constexpr size_t kCapacity = 1 << 14;

  size_t count;
  size_t required;           // the first so many are never cut
  std::atomic<bool> cut;     // the target has spent enough on them
  std::atomic<size_t> next;  // goes one further once the last has run
  Input inputs[kCapacity];

  size_t Left() const {
    const size_t end = cut ? required : count;
    return end - std::min<size_t>(next, end);
  }
  bool HaveRun() const { return count == 0 || next > (cut ? required : count); }
  std::optional<std::string_view> Take() {
    if (Left() > 0) return inputs[next++].view();
    if (next == (cut ? required : count)) ++next;
    return std::nullopt;
  }
};

// All that our own engine has learned of a group of kernels.
struct Population {
  uint32_t seed;
  std::bitset<kFeatureCounters> features;
  size_t inherited, count;  // the first so many parents are from earlier turns
  Input parents[kFeatureCounters];

  void Add(std::string_view input) {
    if (count == std::size(parents)) return;
    parents[count].Assign(input);
    ++count;
  }
};

struct ReasonTally {
  static constexpr size_t kLongest = 120;
  uint64_t count;
  FixedText<kLongest> text;
};

struct KernelTally {
  uint64_t cases;     // that it ran
  uint64_t weak;      // of those
  uint64_t declined;  // with `reason` for the latest
  uint64_t avoided;   // inside a finding that would end the process
  uint64_t features;  // a bit for each of FeatureTable's names
  std::bitset<kMaxScalingTileSize> residues[kMaxTiles];
  // By kind, the failures that did not repeat; counted only where the supervisor expects them.
  bool is_flaky[std::size(kKindNames)];
  uint64_t flukes[std::size(kKindNames)];
  FixedText<ReasonTally::kLongest> reason;
  ReasonTally reasons[12];         // the first so many
  FixedText<400> implementations;  // separated by line ends
};

struct ScopeTally {
  uint64_t hits, avoided;
  // The latest case avoided.
  size_t kernel;
  Input input;
};

// All zero when it is made.
struct SharedJob {
  using Clock = std::chrono::steady_clock;
  static constexpr size_t kMaxKernels = 512, kMaxScopes = 256;
  enum State { kRunning, kFinished, kFailed };

  // A job that ends by the clock has a limit of cases that it cannot reach.
  bool CountsCases() const { return case_limit < uint64_t{1} << 40; }

  // The job, which the supervisor fills in.
  FixedText<64> op;
  FixedText<1 << 16> declarations;  // for a mutator that loads no plug-in
  FixedText<4096> plugin;
  FixedText<256> variant;
  FixedText<1024> kernel_glob;
  FixedText<1 << 20> scopes;   // failures to count and pass over, as known bugs
  FixedText<1 << 20> centres;  // case lines to stay near, if any; see Vicinity
  uint64_t case_limit;
  Clock::duration time_limit;
  bool replaying;  // for merging and coverage: no failure and no limit ends the run
  bool without_mutator, without_features, without_large_cases;
  bool counts_shapes;
  bool shares_inputs;  // among types, so that an input alone no longer says which kernels it runs
  bool loads_late;  // at the first case, since the engine forks before that and would lose threads
  FirstInputs first_inputs;
  Population population;
  std::atomic<bool> stop;

  // The target's progress. Once it leaves kRunning, the target waits to be ended.
  std::atomic<State> state;
  std::atomic<uint64_t> cases;
  std::atomic<Clock::rep> elapsed;
  Clock::time_point start;
  Clock::duration threads_time;  // the processor time of its other threads
  // Of the large cases so far, and whether the case at hand is one.
  double large_cost;
  Clock::duration large_time;
  std::atomic<bool> is_large;
  // The input at hand, and one more than the index of the kernel that it is in, or 0.
  Input input;
  size_t kernel_number;
  FixedText<1 << 18> verdict;        // with kFailed, from PackVerdict
  KernelTally kernels[kMaxKernels];  // in the order of SelectKernels
  ScopeTally scope_tallies[kMaxScopes];
  std::bitset<1 << 21> shapes;  // a bit for the hash of each case's extents, with `counts_shapes`
};

// The kernels that a job runs.
std::vector<const Kernel*> SelectKernels(const std::vector<Kernel>& kernels, const SharedJob& job);

// Maps the shared job in a file descriptor, for as long as the process lives or until munmap.
SharedJob* MapSharedJob(int fd);

}  // namespace lanefuzz
