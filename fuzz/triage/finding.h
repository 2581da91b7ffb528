// Failures, and the findings that they are sorted into.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "testers/case/predicate.h"
#include "testers/check/failure.h"
#include "testers/check/kernel.h"

namespace lanefuzz {

class Kinds {
 public:
  // A stray read is a mismatch inside the slack and a fault beyond it, so each brings the other.
  void Add(Kind kind);
  void Add(Kinds other) { bits_ |= other.bits_; }
  bool Has(Kind kind) const { return (bits_ >> static_cast<int>(kind) & 1) != 0; }
  bool Overlaps(Kinds other) const { return (bits_ & other.bits_) != 0; }
  bool AnyFatal() const { return bits_ >> static_cast<int>(Kind::kSanitizer) != 0; }
  std::vector<std::string_view> Names() const;

 private:
  uint32_t bits_ = 0;
};

// Throws BadInput unless `name` is that of a kind of failure.
Kind ParseKind(std::string_view name);

// The failures that one bug explains.
struct Scope {
  const Operator* op = nullptr;
  std::vector<std::string> kernels;   // globs
  std::vector<Predicate> predicates;  // any of them
  Kinds kinds;
  bool rounding_only = false;  // only slight mismatches, so that it hides no gross one
  std::string says;            // if not empty, only failures whose report holds this text
  SymptomPattern symptom;
  std::vector<Predicate>
      seldom;  // of a known bug: cases that may have it, and are run all the same

  bool HasKernel(const std::string& kernel) const;
  bool HasCase(const Case& c) const;
  bool HasSymptom(const Verdict& verdict) const;
  bool MayHaveCase(const Case& c) const;  // `seldom` counts too
  bool Covers(const Failure& f) const {
    return HasSymptom(f.verdict) && MayHaveCase(f.c) && HasKernel(f.kernel);
  }
};

struct Finding {
  std::string id;
  Failure example;  // shrunk, unless it is flaky or `unshrunk`
  Scope scope;      // empty if it is flaky
  std::vector<std::string> passes_on;
  // The shrunk cases whose experiments gave the scope. Their data is not spelled out.
  std::vector<Failure> bases;

  uint64_t hits = 0;     // failures seen
  uint64_t avoided = 0;  // cases not run, since they would have ended the worker
  // Of the cases that were run again: a sample of those avoided, or a flaky one many times.
  uint64_t rechecked = 0;
  uint64_t recurred = 0;

  bool known = false;
  bool flaky = false;
  std::string note;              // what the list of known bugs says of it
  bool unshrunk = false;         // time ran out while its example was being shrunk
  std::vector<Finding> also_in;  // in a report: the same bug in other operators

  // Triage ran out of time or budget before it had conditions to stand by.
  bool IsUnfinished() const { return !bases.empty() && scope.predicates.empty(); }
  bool IsExplained() const { return !bases.empty() && !scope.predicates.empty(); }
  // The failures that count as this finding. Of an unfinished one, those at least as large.
  Scope Extent() const;
};

// The id of a finding that has this example.
std::string MakeId(const Failure& failure);

// The first finding that counts the failure as its own.
std::optional<size_t> FindCovering(const std::vector<Finding>& findings, const Failure& failure);

// The extents of all findings but `a` and `b`.
std::vector<Scope> ExtentsBeside(const std::vector<Finding>& findings, const Finding* a = nullptr,
                                 const Finding* b = nullptr);

}  // namespace lanefuzz
