#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lanefuzz {

// Something that a user gave us is wrong. The message names the cause.
class BadInput : public std::runtime_error {
 public:
  template <typename... Args>
  explicit BadInput(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// "unknown field 'kernal'; did you mean 'kernel'?", or with all of `known` if none is near.
BadInput UnknownName(std::string_view what, std::string_view name,
                     const std::vector<std::string_view>& known);

// Users' text for a message: quoted, cut short, and with nothing that a terminal would act on.
std::string Quoted(std::string_view text);

}  // namespace lanefuzz
