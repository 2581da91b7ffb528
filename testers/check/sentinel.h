// Turns whatever ends a process inside a kernel into a verdict: a signal, a sanitizer's report, a
// hang, or a call to exit. It also lets the arena see its guard pages being touched.
#pragma once

#include <atomic>
#include <cstdint>

#include "testers/check/call.h"
#include "testers/check/verdict.h"
#include "testers/check/watchdog.h"

namespace lanefuzz {

// Gets the verdict, often inside a signal handler, and must not return.
using FatalHandler = void (*)(const Verdict&);

// Forked children inherit it.
void InstallSentinel(FatalHandler handler);

// For a program whose engine must see it die. From now on a sanitizer finishes its own reports, and
// a signal outside a kernel goes to the handler that it had before the sentinel.
void DeferToRuntime();

// What the process is doing, for the sentinel.
struct Activity {
  std::atomic<const char*> function{nullptr};  // of the kernel; null outside one
  std::atomic<int> setup{0};
  std::atomic<uint64_t> calls{0};
};
inline Activity activity;

// Makes a call into a plug-in, which `call` should do through CheckedCall.
template <typename Call>
auto Watched(const char* function, size_t setup, Call call) {
  struct Leave {
    ~Leave() { activity.function.store(nullptr, std::memory_order_relaxed); }
  } leave;
  activity.setup.store(static_cast<int>(setup), std::memory_order_relaxed);
  activity.calls.store(activity.calls.load(std::memory_order_relaxed) + 1,
                       std::memory_order_relaxed);
  activity.function.store(function, std::memory_order_release);
  return call();
}

}  // namespace lanefuzz
