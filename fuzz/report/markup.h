// Building HTML and XML so that text stays text: whatever is not already Markup gets escaped.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "testers/text/printable.h"

namespace lanefuzz {

struct Markup {
  std::string source;

  Markup& operator+=(const Markup& more) {
    source += more.source;
    return *this;
  }
};

// Fit for an element's content and for a quoted attribute.
Markup Escaped(std::string_view text);

// Fills the {} of a literal with numbers, Markup and text.
template <size_t kSize, typename... Args>
Markup Fill(const char (&literal)[kSize], const Args&... args) {
  [[maybe_unused]] const auto safe = []<typename T>(const T& arg) {
    if constexpr (std::is_same_v<T, Markup>) {
      return std::string_view(arg.source);
    } else if constexpr (std::is_arithmetic_v<T>) {
      return arg;
    } else {
      return Escaped(arg).source;
    }
  };
  return {fmt::format(fmt::runtime(literal), safe(args)...)};
}

}  // namespace lanefuzz
