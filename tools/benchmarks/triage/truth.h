// What is truly wrong with the planted plug-in, and with a catalogued library.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fuzz/triage/known_bugs.h"
#include "testers/worker/backend.h"
#include "tools/benchmarks/triage/planted.h"
#include "tools/benchmarks/triage/score.h"

namespace lanefuzz::bench {

// The plug-in, with no faults, tells the traits of each fresh case once. Whether a fault strikes
// follows from those, for any seed.
class PlantedTruth {
 public:
  PlantedTruth(BackendSpec plugin, uint64_t seed, size_t cases = 4000)
      : backend_(std::move(plugin)), seed_(seed), cases_(cases) {}

  // `log` is what the plug-in wrote in the run. The result refers to this object.
  Truth For(const planted::Plan& plan, const std::string& log);

 private:
  struct Told {
    Case c;
    std::vector<planted::Traits> calls;
  };

  Told Tell(const Case& c);
  const std::vector<Told>& FreshCases(const Operator& op);

  Backend backend_;
  uint64_t seed_;
  size_t cases_;  // of each operator
  std::map<const Operator*, std::vector<Told>> fresh_;
};

// A failure's cause is the name of the known bug that covers it.
class LibraryTruth {
 public:
  LibraryTruth(BackendSpec library, std::vector<KnownBug> bugs, uint64_t seed)
      : backend_(std::move(library)), bugs_(std::move(bugs)), seed_(seed) {}

  // The result refers to this object.
  Truth Get();

 private:
  std::set<std::string> Causes(const Failure& failure) const;

  Backend backend_;
  std::vector<KnownBug> bugs_;
  uint64_t seed_;
  std::map<std::string, std::vector<Failure>> fresh_;  // by kernel, passes included
};

}  // namespace lanefuzz::bench
