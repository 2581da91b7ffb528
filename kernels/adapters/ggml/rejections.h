// ggml has no status for a case that it does not take: it aborts. This tells those aborts from
// crashes.
#pragma once

#include <string>

namespace lanefuzz::ggml {

// Thrown from any depth of a translation, and caught before it reaches the C ABI.
struct Declined {
  std::string reason;
};

enum class Phase {
  kBuilding,   // any abort is a rejection
  kComputing,  // those in the table are
  kPacking,    // none is: the backend has accepted the case
  kThreaded,   // none is: an exception cannot leave the library's threads
};
inline Phase phase = Phase::kBuilding;

// For a layout that ggml excludes by an `assert`, which a release build leaves out.
inline void RequireAsserted(bool holds, const char* condition) {
  if (!holds) throw Declined{std::string("a debug build asserts ") + condition};
}

// Throws Declined, or else prints the message and aborts.
[[noreturn]] void OnAbort(const char* message);

}  // namespace lanefuzz::ggml
