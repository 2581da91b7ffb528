// The engine for turns without sanitizers. There the kernels count no edges, so features are all
// the guidance, and all that a search has learned fits in the shared job. It scans no counters,
// writes no files, and goes on where its last turn ended.

#include <algorithm>
#include <vector>

#include "fuzz/target/entry.h"
#include "fuzz/target/mutator.h"
#include "testers/case/random.h"

namespace lanefuzz {
namespace {

constexpr int kLongestChain = 5;  // of mutations, each of the one before

std::vector<uint32_t> new_features;  // of the input at hand

// Returns whether the input became a parent.
bool Try(std::string_view input) {
  new_features.clear();
  if (!RunTarget(input) || new_features.empty()) return false;
  for (const uint32_t feature : new_features) population->features.set(feature);
  population->Add(input);
  return true;
}

// The later ones are likelier, since they reached what is rarer.
std::string_view AnyParent(Random& random) {
  const size_t count = population->count;
  return count == 0
             ? ""
             : population->parents[std::max(random.Below(count), random.Below(count))].view();
}

std::string Vary(const Operator& op, std::string input, Random& random) {
  if (random.OneIn(2))
    return CrossOver(op, input, AnyParent(random), kMaxInputBytes, random.Next());
  if (input.empty() || !random.OneIn(8)) return Mutate(op, input, kMaxInputBytes, random.Next());
  random.Among(input) = static_cast<char>(random.Next());  // for what the mutator never thinks of
  return input;
}

[[noreturn]] void Search() {
  const Operator& op = *StartTarget();
  Random random(population->seed);
  while (const auto opening = first_inputs->Take()) Try(*opening);
  while (true) {
    std::string input(AnyParent(random));
    for (int i = 0; i < kLongestChain && !Try(input = Vary(op, input, random)); ++i) {
    }
  }
}

}  // namespace

void FeedEngine(uint32_t feature) {
  if (!population->features[feature]) new_features.push_back(feature);
}

}  // namespace lanefuzz

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() { lanefuzz::Search(); }
