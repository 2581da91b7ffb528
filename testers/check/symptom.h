// How a failure showed, as data. Known bugs and duplicates are matched on this, and not on text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lanefuzz {

// Where a stray access fell, seen from its buffer.
enum class Side { kNone, kBefore, kAfter, kGap, kReadOnly, kRetired };
inline constexpr std::string_view kSideNames[] = {"",    "before",    "after",
                                                  "gap", "read_only", "retired"};

// What all the wrong outputs of a mismatch have in common.
enum class WrongValue {
  kNone,
  kUnwritten,  // as it was before the call
  kNan,        // where a number is due
  kInfinite,   // where a finite number is due
  kFinite,     // where only an infinity or NaN is due
  kRounding,   // no further off than one more rounding
  kOverflow,   // a quantized result near or past the range of int32
  kZero,       // every quantized output, right or wrong, stands for zero
  kPlan,       // no output yet: the plan was wrong
  kOther,
};
inline constexpr std::string_view kWrongValueNames[] = {
    "", "unwritten", "nan", "infinite", "finite", "rounding", "overflow", "zero", "plan", "other"};

// Of one output that is not in [low, high]. That is empty if only NaN is allowed.
WrongValue ClassOfWrongValue(double value, double low, double high, bool unwritten, bool slight);

// Stands for a kernel's function where it was a plug-in's reference that went wrong.
inline constexpr char kTheReference[] = "the reference";

// An instruction, in terms that hold from one process to the next. All empty in generated code.
struct Site {
  std::string module;    // the name of its file, without the folder
  std::string function;  // empty if the file has no symbol for it
  uint64_t offset = 0;   // from the start of the function, or else of the module

  bool operator==(const Site&) const = default;
};

// With its verdict's kind, this is the whole symptom. A part that does not apply is empty. Sizes
// and counts are left out, as they change with the case.
struct Symptom {
  std::string buffer;
  Side side = Side::kNone;
  WrongValue value = WrongValue::kNone;
  std::string got;    // the first wrong output
  std::string error;  // a signal, a sanitizer's class of report, or how else the call ended
  std::string call;   // the function that was called: "create", "run", ...
  Site site;          // of a fault or a touched guard page. Where a hang was stopped is chance
  std::vector<std::string> registers;  // that the call left changed
  std::string message;                 // an assertion's text, or the line that UBSan names

  void AddWrongValue(WrongValue next) {
    value = value == WrongValue::kNone || value == next ? next : WrongValue::kOther;
  }
  bool operator==(const Symptom&) const = default;
};

// Globs for some of a symptom's parts, as in `side=after buffer=input*`.
class SymptomPattern {
 public:
  // Adds to the pattern. A value may hold spaces. Throws BadInput.
  void Parse(std::string_view text);
  std::string Format() const;

  bool empty() const { return globs_.empty(); }
  bool Matches(const Symptom& symptom) const;

 private:
  struct Glob {
    size_t part;
    std::string text;
  };
  std::vector<Glob> globs_;
};

}  // namespace lanefuzz
