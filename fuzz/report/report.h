// All that a campaign has done and found, over every run in its folder.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fuzz/triage/finding.h"

namespace lanefuzz {

enum class Reach { kExercised, kMissed, kRuledOut };

struct FeatureReport {
  std::string name;
  bool exercised = false;  // by a pass that was not weak
  bool ruled_out = false;  // by the kernel's type or domain

  Reach reach() const;
};

struct TileReport {
  std::string term;
  int size = 0;
  std::set<int> residues;  // exercised
  std::set<int> ruled_out;

  Reach ReachOf(int residue) const;
  std::string NameOf(int residue) const;
};

struct KernelReport {
  std::string name, op;
  uint64_t cases = 0;
  uint64_t weak = 0;
  uint64_t declined = 0;
  uint64_t avoided = 0;
  std::string skip_reason;  // why it cannot run here, or why it last declined
  std::set<std::string> implementations;
  std::vector<FeatureReport> features;
  std::vector<TileReport> tiles;
  std::map<std::string, uint64_t> declines;  // by reason; of the first reasons only, if it has many

  // Why it cannot run here, or as in "9 declined: too few (5); too many (4)". May be empty.
  std::string Skips() const;
  // The features and residues that were missed, by name.
  std::vector<std::string> Gaps() const;
};

// Named features and tile residues exercised, over all kernels.
uint64_t CountFeatures(const std::vector<KernelReport>& kernels);

struct Sample {
  double seconds = 0;
  uint64_t cases = 0;
  uint64_t features = 0;
};

struct Report {
  std::string backend;  // or the plug-in's file name
  std::string library;
  std::string engine;
  std::string repro;  // the command that takes a case line
  uint32_t seed = 0;
  bool unaided = true;  // no run had seeds or known bugs
  bool interrupted = false;
  uint64_t cases = 0;
  double seconds = 0;  // of fuzzing alone
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  std::vector<Finding> fixed;      // found by an earlier run, and no longer failing
  std::vector<Failure> unsorted;   // seen, and not yet shrunk when the run ended
  std::vector<std::string> stale;  // known bugs that no longer fail
  std::vector<Sample> timeline;
  // The library's own version, and the Debian package and suite that it came from, where known.
  std::string version, package, suite;
  double triage_seconds = 0;  // on the wall

  // Findings that are not known, and unsorted failures.
  size_t CountNew() const;
  size_t CountKnown() const;

  // Over the kernels that ran.
  struct Sums {
    uint64_t kernels = 0, runs = 0, weak = 0, gaps = 0;
  };
  Sums Totals() const;
};

}  // namespace lanefuzz
