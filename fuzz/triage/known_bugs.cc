#include "fuzz/triage/known_bugs.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr std::string_view kRounding = "rounding";

// The keys whose values are words for readers. A value may go on over several lines.
std::string* WordsOf(const std::string& key, KnownBug& bug) {
  return key == "cause"      ? &bug.cause
         : key == "effect"   ? &bug.effect
         : key == "passes"   ? &bug.passes
         : key == "upstream" ? &bug.upstream
                             : nullptr;
}

// A bug's words need to stand only in its first entry.
void TakeWords(const KnownBug& first, KnownBug& bug) {
  for (const auto words : {&KnownBug::bug_class, &KnownBug::effect, &KnownBug::cause,
                           &KnownBug::passes, &KnownBug::upstream}) {
    if ((bug.*words).empty()) bug.*words = first.*words;
  }
}

// People cite a report as #12. In words meant for readers, only a # that stands alone starts a
// comment.
std::string_view UncommentedEntryLine(std::string_view line) {
  line = Trimmed(line);
  const std::string key = Lowercase(line.substr(0, line.find_first_of(kSpaces)));
  static KnownBug any;
  const bool is_for_readers = key == "library" || WordsOf(key, any) != nullptr;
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
    AddItems(Lowercase(value), bug.archs);
  } else if (key == "class") {
    bug.bug_class = Lowercase(value);
    if (std::ranges::count(kBugClasses, bug.bug_class) == 0)
      throw UnknownName("class", value, {std::begin(kBugClasses), std::end(kBugClasses)});
  } else if (key == "suite") {
    AddItems(Lowercase(value), bug.suites);
  } else if (key == "versions") {
    AddItems(std::string(value), bug.versions);
  } else if (key == "library") {
    bug.library = value;
  } else if (std::string* words = WordsOf(key, bug)) {
    words->append(words->empty() ? "" : " ").append(value);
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
  } else if (key == "when" || key == "seldom") {
    if (scope.op == nullptr)
      throw BadInput("'{}' comes after 'case', which names the operator", key);
    (key == "when" ? scope.predicates : scope.seldom).push_back(ParsePredicate(*scope.op, value));
  } else {
    throw UnknownName(
        "key", key,
        {"bug", "backend", "arch", "suite", "versions", "library", "cause", "kernels", "kinds",
         "symptom", "says", "case", "when", "seldom", "class", "effect", "passes", "upstream"});
  }
}

}  // namespace

bool KnownBug::IsOn(std::string_view architecture) const {
  return archs.empty() || std::ranges::count(archs, architecture) > 0;
}

bool KnownBug::IsIn(std::string_view suite, const std::string& version) const {
  const auto matches = [&](const std::string& glob) { return MatchesGlob(glob, version); };
  if (!version.empty() && std::any_of(versions.begin(), versions.end(), matches)) return true;
  if (suite.empty()) return versions.empty() || version.empty();
  return suites.empty() ? suite == "bookworm" : std::ranges::count(suites, suite) > 0;
}

std::vector<KnownBug> ParseKnownBugs(std::string_view text, std::string_view source,
                                     std::string_view backend) {
  std::vector<KnownBug> bugs;
  const auto is_foreign = [&](const KnownBug& bug) {
    return !backend.empty() && !bug.backend.empty() && bug.backend != backend;
  };
  const auto read = [&](std::string_view line) {
    const std::string key = Lowercase(Words(line)[0]);
    const std::string_view value = Trimmed(line.substr(key.size()));
    if (value.empty()) throw BadInput("{} has no value", Quoted(key));
    if (key == "bug") {
      bugs.push_back({.name = std::string(value)});
    } else if (bugs.empty()) {
      throw BadInput("an entry starts with 'bug NAME'");
    } else if (!is_foreign(bugs.back())) {
      ParseEntryLine(key, value, bugs.back());
    }
  };
  ForEachLine(text, source, read, UncommentedEntryLine);
  std::erase_if(bugs, is_foreign);
  for (auto bug = bugs.begin(); bug != bugs.end(); ++bug) {
    const auto has_its_name = [&](const KnownBug& other) {
      return other.name == bug->name && other.backend == bug->backend;
    };
    TakeWords(*std::ranges::find_if(bugs, has_its_name), *bug);
    const Scope& scope = bug->scope;
    if (bug->backend.empty() || bug->library.empty() || scope.kernels.empty() ||
        scope.kinds.Names().empty() || scope.predicates.empty()) {
      throw BadInput("{}: bug {} needs a backend, library, kernels, kinds, case and when", source,
                     Quoted(bug->name));
    }
    if (std::ranges::count(scope.seldom, Predicate()) > 0 && scope.symptom.empty())
      throw BadInput("{}: bug {} needs a symptom beside `seldom always`", source,
                     Quoted(bug->name));
    if (scope.rounding_only && scope.kinds.Names().size() > 2) {
      throw BadInput("{}: bug {} has `rounding` beside another kind", source, Quoted(bug->name));
    }
    if (std::any_of(bugs.begin(), bug, [&](const KnownBug& other) {
          return has_its_name(other) && other.Id() == bug->Id();
        })) {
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
  for (const Predicate& predicate : scope.seldom)
    text += fmt::format("  seldom   {}\n", FormatPredicate(predicate));
  const auto add = [&](std::string_view key, auto value) {
    const std::string words = fmt::format("{}", std::move(value));
    if (!words.empty()) text += fmt::format("  {:8} {}\n", key, words);
  };
  add("arch", fmt::join(bug.archs, " "));
  add("suite", fmt::join(bug.suites, " "));
  add("versions", fmt::join(bug.versions, " "));
  add("symptom", scope.symptom.Format());
  add("says", scope.says);
  add("class", bug.bug_class);
  add("effect", bug.effect);
  add("cause", bug.cause);
  add("passes", bug.passes);
  add("upstream", bug.upstream);
  return text;
}

}  // namespace lanefuzz
