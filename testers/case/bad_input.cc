#include "testers/case/bad_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lanefuzz {
namespace {

constexpr size_t kLongestQuote = 60;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter != b[j - 1] ? 1 : 0);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

std::string Quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text.substr(0, kLongestQuote)) {
    quoted += c >= ' ' && c <= '~' ? std::string(1, c)
                                   : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  }
  return quoted + (text.size() > kLongestQuote ? "...'" : "'");
}

BadInput UnknownName(std::string_view what, std::string_view name,
                     const std::vector<std::string_view>& known) {
  const std::string_view start = name.substr(0, kLongestQuote);
  const auto distance = [&](std::string_view other) {
    const bool part = start.size() >= 3 && other.find(start) != std::string_view::npos;
    return std::min(EditDistance(start, other), part ? 2 : SIZE_MAX);
  };
  const auto nearest = std::min_element(known.begin(), known.end(),
                                        [&](auto a, auto b) { return distance(a) < distance(b); });
  if (nearest != known.end() && distance(*nearest) <= (start.size() + 2) / 3 + 1 &&
      start.size() > 3) {
    return BadInput("unknown {} {}; did you mean '{}'?", what, Quoted(name), *nearest);
  }
  return BadInput("unknown {} {}; choose from {}", what, Quoted(name), fmt::join(known, ", "));
}

}  // namespace lanefuzz
