// The inputs that a campaign has for one operator, from which each slice opens.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fuzz/campaign/corpus.h"
#include "fuzz/target/shared_job.h"
#include "testers/case/random.h"

namespace lanefuzz {

class InputPool {
 public:
  // Starts with what the folder holds.
  InputPool(const Operator& op, CorpusFolder folder);

  // The next slice of the kernel's variant opens with a sweep of its tiles.
  void PlanSweep(const Kernel& kernel, std::string_view centres = "");
  // Also into the folder.
  void Add(const std::string& input);
  // For the rest of this run, no slice opens with it.
  void Withhold(const std::string& input) { withheld_.insert(input); }

  // What is left of the variant's sweep, and then the corpus in a random order.
  void Open(const std::string& variant, Random& random, FirstInputs& first_inputs);
  // Takes back the part of the sweep that did not run, and adds the inputs that the engine kept.
  void Close(const std::string& variant, const FirstInputs& first_inputs,
             const std::vector<std::string>& kept);

 private:
  CorpusFolder folder_;
  std::set<std::string> inputs_, withheld_;
  std::map<std::string, std::set<std::string>> sweeps_;  // by variant
};

}  // namespace lanefuzz
