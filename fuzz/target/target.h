// The body of a fuzz target, for any engine: one input, on every kernel of one operator.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/target/features.h"
#include "fuzz/target/shared_job.h"
#include "fuzz/target/vicinity.h"
#include "fuzz/triage/finding.h"
#include "testers/check/checker.h"
#include "testers/check/watchdog.h"

namespace lanefuzz {

// The types that the kernels have, in the order of their enum.
std::vector<Type> TypesOf(const std::vector<const Kernel*>& kernels);

class Target {
 public:
  // Tells the engine of a feature below kFeatureCounters.
  using Feed = void (*)(uint32_t feature);

  // Counts in `shared`, and passes over the failures in its scopes. Throws BadInput if the job
  // has no kernel.
  Target(SharedJob& shared, std::vector<Kernel> kernels, Feed feed);

  const Operator& op() const { return *groups_[0].first->op; }

  // Returns at the first failure that no scope explains, with the shared job still on its kernel.
  std::optional<Failure> Run(std::string_view input);

  // What was running when a kernel ended the process.
  Failure Interrupted(const Verdict& verdict) const;

 private:
  struct Member {
    const Kernel* kernel;
    size_t index;                // in the shared job
    std::vector<size_t> scopes;  // that name it
  };
  // Kernels with one domain get one case, and share its reference.
  struct Group {
    const Kernel* first;
    std::vector<Member> members;
    uint64_t inputs = 0;  // that it has taken
  };

  bool TakeCase(size_t group, const Case& decoded);
  size_t GroupForGrowth(Type type, uint32_t growth) const;
  bool Avoids(const Member& member);
  bool Explains(const Member& member, const Verdict& verdict);
  bool IsFluke(const Member& member, const Verdict& verdict, Placement placement);
  void Count(const Member& member, const Verdict& verdict);
  void NoteKernelFeatures(const Member& member, const Verdict& verdict);
  void NoteCaseFeatures(size_t group);
  void NoteShape();

  SharedJob& shared_;
  std::vector<Kernel> kernels_;
  std::vector<Scope> scopes_;
  std::vector<Group> groups_;
  std::vector<Type> types_;
  FeatureTable table_;
  Feed feed_;
  const Vicinity near_{shared_.centres.view()};
  const std::chrono::milliseconds usual_patience_ = Patience();
  Checker checker_;
  Case case_;
  const Kernel* kernel_ = nullptr;
  std::vector<Facts> facts_;  // of each of the case's set-ups
  uint64_t traits_ = 0;
  uint64_t inputs_ = 0;
  bool is_shared_ = false;  // the input is of another type than the case, and earns no features
};

}  // namespace lanefuzz
