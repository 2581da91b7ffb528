// The command line, parsed.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanefuzz {

enum ExitCode { kClean = 0, kFindings = 1, kBadInput = 2, kNothingRan = 3, kOwnFailure = 4 };

struct Options {
  // Which kernels; every command takes these.
  std::string backend = "builtin";
  std::string plugin;
  std::string library_prefix;
  std::string arch;   // empty: this machine's, if the backend exists for it
  std::string suite;  // likewise
  std::string run_under;
  std::string op;
  std::string kernel = "*";
  std::vector<std::string> required;

  // Those that read cases or corpora.
  std::string raw;

  // repro, minimize, promote; and what fuzz stays around.
  std::vector<std::string> cases;
  std::string dump;
  std::string contract;
  bool no_explain = false;
  bool standalone = false;
  bool bug_report = false;  // it holds a standalone file, so that is set too
  std::string to;
  bool passing = false;
  bool expected = false;

  // accuracy.
  double min_input = -HUGE_VAL, max_input = HUGE_VAL;
  int64_t step = 1;

  // corpus merge, coverage.
  std::vector<std::string> corpora;
  bool lines = false;
  bool missed = false;
  double min_lines = 0;
  double min_branches = 0;

  // fuzz, repro, corpus merge.
  std::string out;

  // fuzz, repro.
  std::string known;
  bool no_known = false;

  // layers.
  std::string model;
  std::vector<std::string> dims;

  // list.
  bool json = false;

  // fuzz.
  std::string engine = "libfuzzer";
  std::optional<double> time;
  std::optional<uint64_t> runs;
  std::optional<int> jobs;
  std::optional<uint32_t> seed;
  std::string unsanitized;
  bool always_sanitize = false;
  bool no_large = false;
  bool no_seeds = false;
  bool no_mutator = false;
  bool no_features = false;
};

// Each throws BadInput for what the user got wrong.
ExitCode List(const Options& options);
ExitCode Layers(const Options& options);
ExitCode Fuzz(const Options& options);
ExitCode Repro(const Options& options);
ExitCode MinimizeCase(const Options& options);
ExitCode Promote(const Options& options);
ExitCode SweepAccuracy(const Options& options);
ExitCode MergeCorpora(const Options& options);
ExitCode Coverage(const Options& options);

}  // namespace lanefuzz
