// The entry points that AFL++'s persistent driver calls.

#include <dlfcn.h>

#include <cstdlib>
#include <iterator>

#include "fuzz/target/entry.h"
#include "fuzz/target/features.h"

extern "C" void __sanitizer_cov_trace_pc_guard_init(uint32_t* begin, uint32_t* end);
extern "C" void __sanitizer_cov_trace_pc_guard(uint32_t* guard);

namespace {

// Features pose as edges, and so get a part of AFL++'s map that no edge has.
uint32_t guards[lanefuzz::kFeatureCounters];

// AFL++ lays the edges of a plug-in that is loaded late over the start of its map.
uint32_t room_for_late_edges[1 << 15];

// As early as the compiler registers real ones, before the map is sized. A plug-in's edges must be
// there by then too, and AFL_PRELOAD would split its path at a space.
__attribute__((constructor(2))) void RegisterGuards() {
  if (std::getenv("AFL_IGNORE_PROBLEMS") != nullptr)
    __sanitizer_cov_trace_pc_guard_init(room_for_late_edges, std::end(room_for_late_edges));
  __sanitizer_cov_trace_pc_guard_init(guards, std::end(guards));
  if (const char* plugin = std::getenv("LANEFUZZ_PRELOAD")) dlopen(plugin, RTLD_NOW);
}

}  // namespace

void lanefuzz::FeedEngine(uint32_t feature) { __sanitizer_cov_trace_pc_guard(&guards[feature]); }

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  lanefuzz::StartTarget();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lanefuzz::FeedEngine(0);  // AFL++ takes an input that touches nothing for a broken target
  return lanefuzz::RunTarget({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
