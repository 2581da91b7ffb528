// The cases near some that a user gave, which are its centres. They can be far larger than an
// engine's input can say, so here an input only picks a centre, and seeds the changes to it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "testers/check/kernel.h"

namespace lanefuzz {

class Vicinity {
 public:
  // The centres are case lines of one operator. With none, it is the whole of every domain.
  explicit Vicinity(std::string_view lines);

  bool is_everything() const { return centres_.empty(); }
  // Whether the kernel takes a centre.
  bool Concerns(const Kernel& kernel) const;
  // For each centre, the input that gives it as it is.
  static std::set<std::string> Openings(std::string_view lines);

  // Nothing if the kernel does not take the input's centre.
  std::optional<Case> CaseFor(const Kernel& kernel, std::string_view input) const;

 private:
  std::vector<Case> centres_;
};

}  // namespace lanefuzz
