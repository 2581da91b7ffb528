#include "tools/campaign/status.h"

#include <fmt/core.h>
#include <unistd.h>

namespace lanefuzz {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

Status::Status()
    : is_terminal_(isatty(STDERR_FILENO) != 0), shown_(std::chrono::steady_clock::now()) {}

Status::~Status() {
  if (is_terminal_) fmt::print(stderr, "{}", kEraseLine);
}

bool Status::IsDue() const {
  return std::chrono::steady_clock::now() - shown_ >= (is_terminal_ ? 250ms : 15000ms);
}

void Status::Show(std::string_view line) {
  shown_ = std::chrono::steady_clock::now();
  fmt::print(stderr, "{}{}{}", is_terminal_ ? kEraseLine : "", line, is_terminal_ ? "" : "\n");
}

void Status::Announce(std::string_view line) const {
  fmt::print(stderr, "{}{}\n", is_terminal_ ? kEraseLine : "", line);
}

}  // namespace lanefuzz
