#include "fuzz/triage/known_bugs.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr std::string_view kRounding = "rounding";

// People cite a report as #12. In words meant for readers, only a # that stands alone starts a
// comment.
std::string_view UncommentedEntryLine(std::string_view line) {
  line = Trimmed(line);
  const std::string key = Lowercase(line.substr(0, line.find_first_of(kSpaces)));
  const bool is_for_readers = key == "cause" || key == "library";
  if (!is_for_readers && key != "bug" && key != "says" && key != "symptom")
    return WithoutComment(line);
  const auto is_space = [&](size_t at) { return Trimmed(line.substr(at, 1)).empty(); };
  for (size_t at = 0; (at = line.find('#', at)) != std::string_view::npos; ++at) {
    const bool is_number = line.find_first_of("0123456789", at) == at + 1;
    if (is_for_readers ? is_space(at - 1) && is_space(at + 1) : !is_number)
      return line.substr(0, at);
  }
  return line;
}

// Adds the items of a list, which may have commas and quotes.
void AddItems(std::string list, std::vector<std::string>& items) {
  std::ranges::replace_if(list, [](char c) { return c == ',' || c == '"' || c == '\''; }, ' ');
  for (const std::string_view item : Words(list)) items.emplace_back(item);
}

void ParseEntryLine(const std::string& key, std::string_view value, KnownBug& bug) {
  Scope& scope = bug.scope;
  if (key == "backend") {
    bug.backend = Lowercase(value.substr(value.rfind('/') + 1));
    std::erase(bug.backend, '"');
  } else if (key == "arch") {
    bug.arch = Lowercase(value);
  } else if (key == "suite") {
    AddItems(Lowercase(value), bug.suites);
  } else if (key == "versions") {
    AddItems(std::string(value), bug.versions);
  } else if (key == "library") {
    bug.library = value;
  } else if (key == "cause") {
    bug.cause.append(bug.cause.empty() ? "" : " ").append(value);
  } else if (key == "says") {
    scope.says = value;
  } else if (key == "symptom") {
    scope.symptom.Parse(value);
  } else if (key == "kernels") {
    AddItems(std::string(value), scope.kernels);
  } else if (key == "kinds") {
    std::vector<std::string> kinds;
    AddItems(Lowercase(value), kinds);
    for (const std::string& kind : kinds) {
      scope.rounding_only |= kind == kRounding;
      scope.kinds.Add(kind == kRounding ? Kind::kMismatch : ParseKind(kind));
    }
  } else if (key == "case") {
    if (scope.op != nullptr) throw BadInput("{} has a case already", bug.name);
    bug.c = ParseCase(value);
    scope.op = bug.c.op;
  } else if (key == "when") {
    if (scope.op == nullptr) throw BadInput("'when' comes after 'case', which names the operator");
    scope.predicates.push_back(ParsePredicate(*scope.op, value));
  } else {
    throw UnknownName("key", key,
                      {"bug", "backend", "arch", "suite", "versions", "library", "cause", "kernels",
                       "kinds", "symptom", "says", "case", "when"});
  }
}

}  // namespace

bool KnownBug::IsIn(std::string_view suite, const std::string& version) const {
  const auto matches = [&](const std::string& glob) { return MatchesGlob(glob, version); };
  if (!version.empty() && std::any_of(versions.begin(), versions.end(), matches)) return true;
  if (suite.empty()) return versions.empty() || version.empty();
  return suites.empty() ? suite == "bookworm" : std::ranges::count(suites, suite) > 0;
}

std::vector<KnownBug> ParseKnownBugs(std::string_view text, std::string_view source) {
  std::vector<KnownBug> bugs;
  const auto read = [&](std::string_view line) {
    const std::string key = Lowercase(Words(line)[0]);
    const std::string_view value = Trimmed(line.substr(key.size()));
    if (value.empty()) throw BadInput("{} has no value", Quoted(key));
    if (key == "bug") {
      bugs.push_back({.name = std::string(value)});
    } else if (bugs.empty()) {
      throw BadInput("an entry starts with 'bug NAME'");
    } else {
      ParseEntryLine(key, value, bugs.back());
    }
  };
  ForEachLine(text, source, read, UncommentedEntryLine);
  for (auto bug = bugs.begin(); bug != bugs.end(); ++bug) {
    const Scope& scope = bug->scope;
    if (bug->backend.empty() || bug->library.empty() || scope.kernels.empty() ||
        scope.kinds.Names().empty() || scope.predicates.empty()) {
      throw BadInput("{}: bug {} needs a backend, library, kernels, kinds, case and when", source,
                     Quoted(bug->name));
    }
    if (scope.rounding_only && scope.kinds.Names().size() > 2) {
      throw BadInput("{}: bug {} has `rounding` beside another kind", source, Quoted(bug->name));
    }
    if (std::any_of(bugs.begin(), bug,
                    [&](const KnownBug& other) { return other.Id() == bug->Id(); })) {
      throw BadInput("{}: bug {} has two entries for {}", source, Quoted(bug->name),
                     scope.op->name);
    }
  }
  return bugs;
}

std::string FormatKnownBug(const KnownBug& bug) {
  const Scope& scope = bug.scope;
  std::string text = fmt::format(
      "bug {}\n  backend  {}\n  library  {}\n  kernels  {}\n  kinds    {}\n  case     {}\n",
      bug.name, bug.backend, bug.library, fmt::join(scope.kernels, " "),
      fmt::join(scope.rounding_only ? std::vector{kRounding} : scope.kinds.Names(), " "),
      FormatCase(bug.c));
  for (const Predicate& predicate : scope.predicates)
    text += fmt::format("  when     {}\n", FormatPredicate(predicate));
  if (!bug.arch.empty()) text += fmt::format("  arch     {}\n", bug.arch);
  if (!bug.suites.empty()) text += fmt::format("  suite    {}\n", fmt::join(bug.suites, " "));
  if (!bug.versions.empty()) text += fmt::format("  versions {}\n", fmt::join(bug.versions, " "));
  if (!scope.symptom.empty()) text += fmt::format("  symptom  {}\n", scope.symptom.Format());
  if (!scope.says.empty()) text += fmt::format("  says     {}\n", scope.says);
  if (!bug.cause.empty()) text += fmt::format("  cause    {}\n", bug.cause);
  return text;
}

}  // namespace lanefuzz
