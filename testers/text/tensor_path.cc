#include "testers/text/tensor_path.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr std::string_view kPathEnds = "# \t\r\n\v\f";

bool StartsWithQuote(std::string_view text) {
  return text.starts_with('"') || text.starts_with('\'');
}

// With both quotes; 0 if `text` does not start with a quote that is closed.
size_t QuotedLength(std::string_view text) {
  if (!StartsWithQuote(text)) return 0;
  for (size_t at = 1; (at = text.find(text[0], at)) != std::string_view::npos; at += 2) {
    if (!text.substr(at + 1).starts_with(text[0])) return at + 1;
  }
  return 0;
}

}  // namespace

std::string TakePath(std::string_view& text) {
  const size_t quoted = QuotedLength(text);
  if (quoted == 0 && StartsWithQuote(text))
    throw BadInput("the quote of @{} is not closed", Quoted(text));
  std::string path(quoted > 0 ? "" : text.substr(0, text.find_first_of(kPathEnds)));
  for (size_t at = 1; at + 1 < quoted; at += text[at] == text[0] ? 2 : 1) path += text[at];
  if (path.empty()) throw BadInput("expected the path of a .npy file right after @");
  text.remove_prefix(std::max(quoted, path.size()));
  return path;
}

std::string QuotePath(std::string_view path) {
  if (path.find_first_of(kPathEnds) == std::string_view::npos &&
      path.find_first_of("\"'") == std::string_view::npos) {
    return std::string(path);
  }
  return fmt::format("\"{}\"", fmt::join(Split(path, '"'), "\"\""));
}

std::string_view WithoutComment(std::string_view line) {
  size_t at = 0;
  while (at < line.size() && line[at] != '#')
    at += 1 + (line[at] == '@' ? QuotedLength(line.substr(at + 1)) : 0);
  return line.substr(0, at);
}

}  // namespace lanefuzz
