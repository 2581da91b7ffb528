#include "tools/benchmarks/mutation.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cstdint>
#include <utility>

namespace lanefuzz::bench {
namespace {

// Each becomes the other.
constexpr std::pair<std::string_view, std::string_view> kSwaps[] = {
    {" + ", " - "},   {" * ", " / "},       {" += ", " -= "},     {" << ", " >> "},
    {" & ", " | "},   {" && ", " || "},     {" < ", " <= "},      {" > ", " >= "},
    {" == ", " != "}, {"Min(", "Max("},     {"_min_", "_max_"},   {"_add_", "_sub_"},
    {"epi8", "epu8"}, {"epi32(", "epu32("}, {"_srli_", "_slli_"}, {"unpacklo", "unpackhi"},
};

// The first becomes the second.
constexpr std::pair<std::string_view, std::string_view> kChanges[] = {
    {" % ", " / "},
    {"++", "--"},
    {"DivideUp(", "Min("},
    {"_mul_ps", "_add_ps"},
    {"fmadd", "fmsub"},
    {"_madd_", "_mullo_"},
    {"_srli_", "_srai_"},
    {"_epi32(", "_epi16("},
    {"_epi16(", "_epi32("},
    {"_epi64(", "_epi32("},
    {"loadu", "load"},
    {"storeu", "store"},
    {"cvtps_epi", "cvttps_epi"},
    {"TO_NEAREST_INT", "TO_ZERO"},
};

bool IsWordPart(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

// The number's neighbour above, in the same notation.
std::string Nudged(std::string_view number) {
  const bool hex = number.starts_with("0x");
  const char* const end = number.data() + number.size();
  if (number.find('.') != std::string_view::npos) {
    double value = 0;
    std::from_chars(number.data(), end, value);
    return fmt::format("{:#}F", value * (1 + 0x1p-7));
  }
  uint64_t value = 0;
  std::from_chars(number.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  return hex ? fmt::format("0x{:X}", value + 1) : std::to_string(value + 1);
}

}  // namespace

std::vector<std::string> Mutations(std::string_view line) {
  std::vector<std::string> mutations;
  const std::string_view code = line.substr(0, std::min(line.find("//"), line.find('#')));
  for (size_t at = 0; at < code.size(); ++at) {
    const auto change = [&](std::string_view from, std::string_view to) {
      if (code.substr(at).starts_with(from))
        mutations.push_back(std::string(line).replace(at, from.size(), to));
    };
    for (const auto& [a, b] : kSwaps) change(a, b), change(b, a);
    for (const auto& [from, to] : kChanges) change(from, to);
    if (code[at] < '0' || code[at] > '9' || (at > 0 && IsWordPart(code[at - 1]))) continue;
    size_t end = at;
    while (end < code.size() && (IsWordPart(code[end]) || code.substr(end - 1, 2) == "e-")) ++end;
    change(code.substr(at, end - at), Nudged(code.substr(at, end - at)));
  }
  return mutations;
}

}  // namespace lanefuzz::bench
