// The inputs that a campaign has for one operator, from which each slice opens.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_set>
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
  // Also into the folder. Returns whether it is new.
  bool Add(const std::string& input);
  // For the rest of this run, no slice opens with it.
  void Withhold(const std::string& input) { withheld_.insert(input); }

  // What is left of the variant's sweep, and then the corpus in a random order.
  void Open(const std::string& variant, Random& random, FirstInputs& first_inputs);
  // Takes back the part of the sweep that did not run, and adds the inputs that the engine kept.
  void Close(const std::string& variant, const FirstInputs& first_inputs,
             const std::vector<std::string>& kept);

  // The same for our own engine. It gets back what it has learned, and opens only with inputs that
  // it has not tried.
  void Resume(const std::string& variant, Random& random, FirstInputs& first_inputs,
              Population& population);
  void Suspend(const std::string& variant, const FirstInputs& first_inputs,
               const Population& population);

 private:
  struct Variant {
    std::set<std::string> sweep;
    // Of our own engine.
    std::unordered_set<uint64_t> tried;  // hashes
    std::bitset<kFeatureCounters> features;
    std::vector<std::string> parents;
  };

  void OpenWith(Variant& variant, const std::unordered_set<uint64_t>& left_out, Random& random,
                FirstInputs& first_inputs) const;
  static void TakeSweepBack(const FirstInputs& first_inputs, Variant& variant);

  CorpusFolder folder_;
  std::set<std::string> inputs_, withheld_;
  std::map<std::string, Variant> variants_;
};

}  // namespace lanefuzz
