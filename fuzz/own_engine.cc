// The engine for turns without sanitizers. There the kernels count no edges, so features are all
// the guidance, and all that a search has learned fits in the shared job. It scans no counters,
// writes no files, and goes on where its last turn ended.

#include <algorithm>
#include <vector>

#include "fuzz/target/entry.h"
#include "fuzz/target/mutator.h"
#include "fuzz/target/pace.h"
#include "testers/case/random.h"

namespace lanefuzz {
namespace {

constexpr int kLongestChain = 5;  // of mutations, each of the one before

std::vector<uint32_t> new_features;  // of the input at hand

// The input becomes a parent if it has a new feature. Returns the seconds that it took, unless
// another case ran in its place.
std::optional<double> Try(std::string_view input) {
  new_features.clear();
  const auto start = SharedJob::Clock::now();
  if (!RunTarget(input)) return std::nullopt;
  for (const uint32_t feature : new_features) population->features.set(feature);
  if (!new_features.empty()) population->Add(input);
  return std::chrono::duration<double>(SharedJob::Clock::now() - start).count();
}

// The later ones are likelier, since they reached what is rarer.
std::string_view AnyParent(Random& random) {
  const size_t count = population->count;
  return count == 0
             ? ""
             : population->parents[std::max(random.Below(count), random.Below(count))].view();
}

std::string Vary(const Operator& op, std::string input, Random& random) {
  if (random.OneIn(4))
    return CrossOver(op, input, AnyParent(random), kMaxInputBytes, random.Next());
  if (input.empty() || !random.OneIn(8)) return Mutate(op, input, kMaxInputBytes, random.Next());
  random.Among(input) = static_cast<char>(random.Next());  // for what the mutator never thinks of
  return input;
}

[[noreturn]] void Search() {
  const Operator& op = *StartTarget();
  Random random(population->seed);
  while (const auto opening = first_inputs->Take()) Try(*opening);
  Pace pace;
  while (true) {
    std::string input(AnyParent(random));
    const size_t parents = population->count;
    for (int i = 0; i < kLongestChain && population->count == parents; ++i) {
      std::string mutant = Vary(op, input, random);
      const size_t size = Pace::SizeOf(op, mutant);
      if (random.Next() * 0x1p-32 >= pace.Chance(size)) continue;
      if (const std::optional<double> seconds = Try(mutant)) pace.Note(size, *seconds);
      input = std::move(mutant);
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
