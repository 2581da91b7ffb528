#pragma once

#include <utility>

#include "testers/case/bad_input.h"

namespace lanefuzz {

// What makes a case valid is written once, as requirements that each know their repair. A fuzzed
// case is repaired; a typed one is refused with the message.
class Rules {
 public:
  enum Mode { kRefuse, kRepair };

  explicit Rules(Mode mode) : mode_(mode) {}

  template <typename Repair, typename... Args>
  void Require(bool holds, Repair repair, fmt::format_string<Args...> message,
               Args&&... args) const {
    if (holds) return;
    if (mode_ == kRefuse) throw BadInput(message, std::forward<Args>(args)...);
    repair();
  }

 private:
  Mode mode_;
};

}  // namespace lanefuzz
