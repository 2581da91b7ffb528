// libFuzzer's entry points.

#include "fuzz/target/entry.h"
#include "fuzz/target/features.h"
#include "fuzz/target/large_cases.h"
#include "fuzz/target/mutator.h"

namespace {

// libFuzzer finds these by the name of their section.
__attribute__((used, retain,
               section("__libfuzzer_extra_counters"))) uint8_t counters[lanefuzz::kFeatureCounters];

const lanefuzz::Operator* op = nullptr;

std::string_view View(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

size_t CopyOut(std::string_view bytes, uint8_t* out, size_t max_size) {
  return bytes.copy(reinterpret_cast<char*>(out), max_size);
}

std::optional<std::string_view> TakeOpening() {
  return lanefuzz::first_inputs != nullptr ? lanefuzz::first_inputs->Take() : std::nullopt;
}

// A fuzzing service must get the same case from the same bytes, so there the mutator makes large
// ones, of a size that stays within the service's limits.
bool IsInService() { return op != nullptr && lanefuzz::first_inputs == nullptr; }
constexpr int kHighestRungInService = 3;

}  // namespace

void lanefuzz::FeedEngine(uint32_t feature) { counters[feature] = 1; }

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

int LLVMFuzzerInitialize(int*, char***) {
  op = lanefuzz::StartTarget();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lanefuzz::FeedEngine(0);  // libFuzzer gives up if its first inputs touch nothing
  return lanefuzz::RunTarget(View(data, size)) ? 0 : -1;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (const auto opening = TakeOpening()) return CopyOut(*opening, data, max_size);
  const bool is_large = IsInService() && lanefuzz::Decode(*op, View(data, size)).growth != 0;
  if (op == nullptr || (seed % 8 == 0 && !is_large)) return LLVMFuzzerMutate(data, size, max_size);
  std::string mutant = lanefuzz::Mutate(*op, View(data, size), max_size, seed);
  if (IsInService() && seed % lanefuzz::kCasesPerLargeCase == 1)
    mutant = lanefuzz::Enlarged(mutant, lanefuzz::DrawGrowth(seed, kHighestRungInService));
  return CopyOut(mutant, data, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* a, size_t a_size, const uint8_t* b, size_t b_size,
                                 uint8_t* out, size_t max_size, unsigned seed) {
  if (const auto opening = TakeOpening()) return CopyOut(*opening, out, max_size);
  if (op == nullptr) return 0;
  return CopyOut(lanefuzz::CrossOver(*op, View(a, a_size), View(b, b_size), max_size, seed), out,
                 max_size);
}

}  // extern "C"
