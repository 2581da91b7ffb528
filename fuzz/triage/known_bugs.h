// The text format of known bugs; docs/findings.md describes it. A supervisor tells its fuzz targets
// of a campaign's findings in the same format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/triage/finding.h"

namespace lanefuzz {

inline constexpr std::string_view kBugClasses[] = {"ordinary", "extreme", "convention",
                                                   "unsupported"};

struct KnownBug {
  std::string name;
  std::string backend;
  std::string library;  // with its version
  std::string cause;
  Case c;  // one that fails
  Scope scope;
  std::vector<std::string> archs;     // that have it; none means all
  std::vector<std::string> suites;    // of Debian, whose library has it; none means bookworm
  std::vector<std::string> versions;  // globs of the library's versions that have it
  // For a catalogue: one of kBugClasses, and words for its readers.
  std::string bug_class, effect, passes, upstream;

  // An entry of the last two classes only records a decision, and covers no failure.
  bool IsABug() const { return bug_class != "convention" && bug_class != "unsupported"; }
  bool IsOn(std::string_view architecture) const;
  // Whether it is for this library. `suite` is empty for one from elsewhere, which only `versions`
  // can rule out.
  bool IsIn(std::string_view suite, const std::string& version) const;
  // One cause may have an entry for each of several operators.
  std::string Id() const { return name + ":" + std::string(c.op->name); }
};

// Throws BadInput, naming `source` and the line. Given a backend, it passes over the entries of
// others, whose cases may name formats that only those declare.
std::vector<KnownBug> ParseKnownBugs(std::string_view text, std::string_view source,
                                     std::string_view backend = "");

std::string FormatKnownBug(const KnownBug& bug);

}  // namespace lanefuzz
