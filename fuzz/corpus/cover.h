// Choosing a small part of a corpus that covers all that the whole does.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "testers/case/case.h"
#include "testers/check/kernel.h"

namespace lanefuzz {

using Features = std::vector<uint32_t>;  // rising

// How many members of a corpus have each feature.
class Cover {
 public:
  void Add(const Features& features);
  void Remove(const Features& features);
  // Those of `features` that no member has.
  Features Lacks(const Features& features) const;

 private:
  std::vector<uint32_t> counts_;
};

// The indices of few candidates that have every feature which the cover lacks, and none of which
// could be left out. Of two that add as much, the earlier is chosen. They are added to the cover.
std::vector<size_t> Choose(const std::vector<Features>& candidates, Cover& cover);

using Measurer = std::function<std::optional<Features>(const Case&)>;

// Shrinks a member of the cover, inside the kernel's domain, for as long as the cover loses
// nothing. Gives nothing, and removes the member, if the others have come to cover all of it.
std::optional<Case> Simplify(const Case& c, const Features& features, const Kernel& kernel,
                             const Measurer& measure, Cover& cover);

}  // namespace lanefuzz
