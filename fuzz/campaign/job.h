// One slice of a campaign: an engine that knows the findings so far, and what it leaves behind.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/campaign/engine.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/triage/finding.h"

namespace lanefuzz {

// What targets saw of one finding.
struct Sighting {
  uint64_t hits = 0, avoided = 0;
  std::optional<Failure> sample;  // of those avoided, with no verdict yet
};
using Sightings = std::map<std::string, Sighting>;  // by the finding's id

class Job {
 public:
  Job(const Engine& engine, const Backend& backend, const KernelGroup& group, const Slice& slice,
      const std::vector<Finding>& findings);

  void Start(const std::filesystem::path& work, uint32_t seed);
  bool HasEnded();
  // Ends the engine if it still runs.
  void Stop();
  bool is_stopped() const { return is_stopped_; }

  // Once it is stopped: the failure that no finding explained, which the shared job's input gave.
  const std::optional<Failure>& failure() const { return failure_; }
  // Once it is stopped: the case that it was in the middle of, if that has lasted seconds.
  std::optional<Failure> Abandoned() const;
  void AddSightings(Sightings& sightings) const;

  const EngineRun& run() const { return run_; }
  SharedJob& shared() const { return run_.shared(); }
  const Slice& slice() const { return slice_; }
  const std::filesystem::path& work() const { return work_; }

 private:
  struct Flake {
    std::string finding;
    size_t kernel, kind;
  };

  void Expect(const Finding& finding, std::string& scopes);
  bool IsSilent() const;
  Failure FailureOf(size_t kernel, const Input& input, const Verdict& verdict) const;

  EngineRun run_;
  const Slice slice_;
  std::filesystem::path work_;
  std::vector<std::string> scoped_;  // the findings behind the shared's scopes
  std::vector<Flake> flakes_;
  uint64_t cases_seen_ = 0;
  std::chrono::steady_clock::time_point progressed_;
  bool is_stopped_ = false;
  std::optional<Failure> failure_;
};

}  // namespace lanefuzz
