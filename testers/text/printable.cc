#include "testers/text/printable.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>

namespace lanefuzz {
namespace {

bool IsVisible(char32_t c) {
  const bool is_control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7f && c < 0xa0);
  const bool turns_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  const bool is_no_character = (c >= 0xd800 && c < 0xe000) || c == 0xfffe || c == 0xffff;
  return !is_control && !turns_text && !is_no_character && c <= 0x10ffff;
}

// The length of the visible character that `text` starts with, or 0.
size_t VisibleLength(std::string_view text) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return IsVisible(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t c = lead & 0x7f >> length;
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    c = c << 6 | (byte & 0x3f);
  }
  return c >= kLeastOfLength[length] && IsVisible(c) ? length : 0;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = VisibleLength(text);
    printable += length > 0 ? std::string(text.substr(0, length))
                            : fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    text.remove_prefix(length > 0 ? length : 1);
  }
  return printable;
}

}  // namespace lanefuzz
