#include "testers/check/call.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "testers/check/poison.h"
#include "testers/check/sanitizer.h"
#include "testers/check/sentinel.h"
#include "testers/check/site.h"

// Each architecture's file defines kPreserved, the names of what a function must preserve;
// ExtendedState; and lanefuzz_call in assembly.
#if defined(__x86_64__)
#include "testers/check/call_x86_64.h"
#elif defined(__aarch64__)
#include "testers/check/call_aarch64.h"
#elif defined(__riscv)
#include "testers/check/call_riscv64.h"
#endif

namespace lanefuzz {

struct CallFrame {
  const void* function;
  uint64_t dirt;
  uint64_t extended_state;
  uint64_t changed[std::size(kPreserved)];  // lanefuzz_call sets each, to 0 if it was preserved
};

// The arguments are already where the function expects them, which MSan relies on too.
extern "C" uint64_t lanefuzz_call(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                  uint64_t, uint64_t, uint64_t, uint64_t, CallFrame* frame);

namespace {

struct Breach {
  std::bitset<std::size(kPreserved)> broken;
  // Of the first call that broke any.
  const void* function = nullptr;
  const char* call = nullptr;
  int setup = 0;
};
Breach pending_breach;

void NoteBreach(const CallFrame& frame) {
  if (pending_breach.broken.none())
    pending_breach = {{}, frame.function, activity.function, activity.setup};
  for (size_t i = 0; i < pending_breach.broken.size(); ++i) {
    if (frame.changed[i] != 0) pending_breach.broken.set(i);
  }
}

}  // namespace

uint64_t CallWithWords(const void* function, CallArguments a, size_t count) {
  static const uint64_t extended_state = ExtendedState();
  const uint64_t word = DirtPattern(Arena::Get().placement()).word;
  CallFrame frame{function, word << 32 | word, extended_state};
  std::fill(a.begin() + count, a.end(), frame.dirt);
  const uint64_t result =
      lanefuzz_call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], &frame);
  uint64_t any = 0;
  for (const uint64_t change : frame.changed) any |= change;
  if (any != 0) NoteBreach(frame);
  return result;
}

std::optional<Verdict> TakeBreach() {
  if (pending_breach.broken.none()) return std::nullopt;
  const auto [broken, function, call, setup] = std::exchange(pending_breach, {});
  Symptom symptom{.call = call != nullptr ? call : "", .site = SiteOf(function)};
  for (size_t i = 0; i < broken.size(); ++i) {
    if (broken[i]) symptom.registers.emplace_back(kPreserved[i]);
  }
  Verdict verdict = Failed(Kind::kBadState, std::move(symptom));
  verdict.detail = Locate(function);
  verdict.setup = setup;
  return verdict;
}

}  // namespace lanefuzz
