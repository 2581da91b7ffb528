// Cases near a given one. They are made from the operator's field table alone.
#pragma once

#include <span>
#include <vector>

#include "testers/case/random.h"
#include "testers/check/failure.h"
#include "testers/check/kernel.h"

namespace lanefuzz {

struct FieldSlot {
  const Field* field;
  int index;

  bool operator==(const FieldSlot&) const = default;
};

// The type belongs to the kernel, and the seed means nothing: neither is varied or named.
bool IsVaried(const Field& field);

// Replaces automatic sides by those that they stand for in this set-up.
void MakeSidesExplicit(Case& c, size_t setup, const Field& field);

// The case, in the type and formats of another kernel.
Case Retyped(const Case& c, const Kernel& kernel);

// The case with other values in one slot: a few telling ones, or with `every` all that are near.
std::vector<Case> VarySlot(const Case& c, const Domain& domain, size_t setup, FieldSlot slot,
                           bool every);

// The case with a field reset, with slots exchanged, or with a set-up left out.
std::vector<Case> Rearrangements(const Case& c);

// Draws cases that differ from some shrunk ones in several fields at once.
class Neighbourhood {
 public:
  // The same arguments give the same draws.
  Neighbourhood(const Kernel& kernel, std::span<const Failure> shrunk);

  // Has the fields behind these conditions changed as often as those that the shrunk cases name.
  void Attend(const Predicate& conditions);

  // Changes the fields that the shrunk cases or `focus` name. Each other field takes a fuzzed
  // value once in `rarity` draws.
  Case Draw(size_t rarity, const Term* focus = nullptr);

 private:
  void Nudge(Case& c, FieldSlot slot, const Case& donor);
  void Exchange(Case& c, FieldSlot slot);

  const Kernel& kernel_;
  std::vector<Case> shrunk_;
  Random random_{1};
  std::vector<Case> fuzzed_;
  std::vector<FieldSlot> slots_, named_;
};

}  // namespace lanefuzz
