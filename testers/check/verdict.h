// What came of running one case on one kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "testers/check/symptom.h"

namespace lanefuzz {

// Failures are in rising order of how much they say about their cause.
enum class Kind {
  kPass,
  kSkip,
  kMismatch,
  kBadRead,
  kBadWrite,
  kBadState,
  kSanitizer,
  kCrash,
  kHang
};

inline constexpr std::string_view kKindNames[] = {
    "pass", "skip", "mismatch", "bad_read", "bad_write", "bad_state", "sanitizer", "crash", "hang"};

constexpr std::string_view NameOf(Kind kind) { return kKindNames[static_cast<int>(kind)]; }
constexpr bool IsFailure(Kind kind) { return kind >= Kind::kMismatch; }
// The process does not survive it.
constexpr bool IsFatal(Kind kind) { return kind >= Kind::kSanitizer; }

// What the output of a run went through. These are coverage features, beside those of the case.
enum Observation : uint32_t {
  kClampBindsOnPart = 1,
  kExactTie = 2,
  kNonFiniteOutput = 4,
  kNonFiniteInTail = 8,  // in the last channel of a pixel that has several
  kErrorNearBound = 16,  // more than a quarter of the way to it
};
inline constexpr std::string_view kObservationNames[] = {"clamp binds on part", "exact tie",
                                                         "non-finite output", "non-finite in tail",
                                                         "error near bound"};

// Where the contract allows any value, so that a wrong one would not show.
enum Unchecked : uint32_t { kSomeOutput = 1, kFirstOutput = 2, kLastOutput = 4 };

// The numbers in a failure's summary.
struct Amounts {
  int64_t count = 0;  // bytes from the buffer's start or end, wrong outputs, or milliseconds
  int64_t of = 0;     // the buffer's bytes, or all outputs
  int64_t slack = 0;
  bool retired = false;
};

struct Verdict {
  Kind kind = Kind::kPass;
  std::string summary;  // one line: what went wrong, or why the case was skipped
  std::string detail;
  std::string implementation;  // as the library calls it
  int setup = 0;               // in which it failed
  bool weak = false;           // a pass whose outputs were mostly clamped, all equal or unchecked
  bool slight = false;         // a mismatch no larger than one more rounding would cause
  uint32_t observations = 0;
  uint32_t unchecked = 0;

  // Of a mismatch: the output's shape, and the first wrong elements by row-major index.
  static constexpr size_t kMostListed = 4096;
  std::vector<int64_t> shape;
  std::vector<int64_t> wrong;

  Symptom symptom;

  bool failed() const { return IsFailure(kind); }
  // Sets the kind, and renders the summary from the symptom.
  void Fail(Kind how, const Amounts& amounts = {});
};

Verdict Failed(Kind kind, Symptom symptom, const Amounts& amounts = {});

}  // namespace lanefuzz
