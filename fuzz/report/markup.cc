#include "fuzz/report/markup.h"

namespace lanefuzz {

Markup Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  Markup markup;
  for (const char& c : Printable(text)) {
    const size_t special = kSpecial.find(c);
    markup.source +=
        special != std::string_view::npos ? kEntities[special] : std::string_view(&c, 1);
  }
  return markup;
}

}  // namespace lanefuzz
