#include "fuzz/reproducer/c_helpers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "testers/check/poison.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr std::string_view kBase =
#include "fuzz/reproducer/base_runtime.inc"
    ;
constexpr std::string_view kBrief =
#include "fuzz/reproducer/brief_runtime.inc"
    ;
constexpr std::string_view kThorough =
#include "fuzz/reproducer/runtime.inc"
    ;

bool InWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The header's own comment, its includes, and then one for each definition.
std::vector<std::string_view> RuntimeParagraphs(std::string_view header) {
  std::vector<std::string_view> paragraphs;
  for (std::string_view rest = header; !rest.empty();
       rest = Trimmed(rest.substr(paragraphs.back().size())))
    paragraphs.push_back(rest.substr(0, rest.find("\n\n")));
  return paragraphs;
}

// The word before the first bracket of any kind, or semicolon, that is not in a comment.
std::string DefinedName(std::string_view code) {
  if (code.starts_with("/*")) code.remove_prefix(code.find("*/"));
  code = Trimmed(code.substr(0, code.find_first_of("({;[")));
  return {std::find_if_not(code.rbegin(), code.rend(), InWord).base(), code.end()};
}

// Comments and strings are skipped, since their words are not uses.
void AddIdentifiers(std::string_view code, std::set<std::string_view>& identifiers) {
  while (!code.empty()) {
    size_t length = std::find_if_not(code.begin(), code.end(), InWord) - code.begin();
    if (length > 0) identifiers.insert(code.substr(0, length));
    if (code.starts_with("/*")) length = code.find("*/");
    if (code.starts_with('"')) length = std::min(code.find_first_of("\"\n", 1), code.size()) + 1;
    code.remove_prefix(std::clamp<size_t>(length, 1, code.size()));
  }
}

}  // namespace

std::string RuntimeIncludes() { return fmt::format("{}\n", RuntimeParagraphs(kBase)[1]); }

std::vector<Definition> RuntimeDefinitions(Placement placement, bool is_brief) {
  std::vector<Definition> definitions = {
      {"GUARD_FIRST", fmt::format("#define GUARD_FIRST {:d}", placement == Placement::kStart)},
      {"DIRT", fmt::format("#define DIRT {:#x}", DirtPattern(placement).word)}};
  for (const std::string_view header : {kBase, is_brief ? kBrief : kThorough}) {
    const std::vector<std::string_view> paragraphs = RuntimeParagraphs(header);
    for (size_t i = 2; i < paragraphs.size(); ++i)
      definitions.push_back({DefinedName(paragraphs[i]), std::string(paragraphs[i])});
  }
  return definitions;
}

std::string UsedDefinitions(const std::vector<Definition>& definitions, std::string_view code) {
  std::set<std::string_view> used;
  AddIdentifiers(code, used);
  std::string text;
  for (auto definition = definitions.rbegin(); definition != definitions.rend(); ++definition) {
    if (!used.contains(definition->name)) continue;
    AddIdentifiers(definition->text, used);
    text.insert(0, definition->text + "\n\n");
  }
  return text;
}

}  // namespace lanefuzz
