// Progress on standard error: one live line on a terminal, and otherwise a plain line now and then.
#pragma once

#include <chrono>
#include <string_view>

namespace lanefuzz {

class Status {
 public:
  Status();
  ~Status();

  bool IsDue() const;
  void Show(std::string_view line);
  // A line that stays.
  void Announce(std::string_view line) const;

 private:
  bool is_terminal_;
  std::chrono::steady_clock::time_point shown_;
};

}  // namespace lanefuzz
