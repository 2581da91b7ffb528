#include "testers/text/words.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "testers/case/bad_input.h"

namespace lanefuzz {
std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;
       text.remove_prefix(at + from.size())) {
    replaced.append(text.substr(0, at)).append(to);
  }
  return replaced.append(text);
}

std::string Plain(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
      {"\u00d7", "x"}, {"\u2212", "-"}, {"\u00a0", " "}, {"\u2264", "<="}, {"\u2265", ">="}};
  std::string plain = Lowercase(text);
  for (const auto& [sign, ascii] : kSigns) plain = Replaced(plain, sign, ascii);
  return plain;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = Trimmed(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(kSpaces)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

bool MatchesGlob(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

std::string ReadFile(const std::filesystem::path& path) {
  constexpr size_t kLongestFile = size_t{256} << 20;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string content;
  char buffer[1 << 14];
  while (const size_t count = file ? std::fread(buffer, 1, sizeof buffer, file.get()) : 0) {
    content.append(buffer, count);
    if (content.size() > kLongestFile)
      throw BadInput("{} is longer than the limit of 256 MiB", path.string());
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw BadInput("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return content;
}

void ForEachLine(std::string_view text, std::string_view source,
                 const std::function<void(std::string_view)>& visit,
                 std::string_view (*uncomment)(std::string_view)) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    const std::string_view content = Trimmed(uncomment(line));
    try {
      if (!content.empty()) visit(content);
    } catch (const BadInput& error) {
      throw BadInput("{}:{}: {}", source, number, error.what());
    }
  }
}

}  // namespace lanefuzz
