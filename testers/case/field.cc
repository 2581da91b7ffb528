#include "testers/case/field.h"

#include "testers/case/random.h"

namespace lanefuzz {

uint64_t Settings::Hash() const {
  uint64_t hash = 0;
  for (size_t tag = 0; tag < changes_.size(); ++tag) {
    if (changes_[tag] != 0) hash = Mix(Mix(hash, tag), changes_[tag]);
  }
  for (const Elements& elements : spelled_) {
    hash = Mix(hash, elements.size());
    for (const auto& [index, value] : elements)
      hash = Mix(Mix(hash, index), std::bit_cast<uint64_t>(value));
  }
  return hash;
}

namespace {

constinit const Settings kDefaults;

}  // namespace

int Field::NumberSlots() const { return syntax == kSides ? kAutomaticSlot : Slots(); }

std::string_view Field::SlotName(int slot) const {
  static constexpr std::string_view kSideNames[] = {"top", "right", "bottom", "left"};
  if (syntax == kSize) return slot == 0 ? "h" : "w";
  if (syntax == kRange) return slot == 0 ? "begin" : "end";
  if (syntax == kSides) return slot == kAutomaticSlot ? keyword : kSideNames[slot];
  return syntax == kExtents || syntax == kAxes ? std::string_view("012345").substr(slot, 1) : "";
}

void Field::Set(Settings& s, int slot, double value) const {
  SetBits(s, slot,
          IsReal() ? std::bit_cast<uint32_t>(static_cast<float>(value))
                   : static_cast<uint32_t>(static_cast<int32_t>(value)));
}

bool Field::Equal(const Settings& a, const Settings& b) const {
  if (syntax == kElements) return ElementsOf(a) == ElementsOf(b);
  for (int slot = tag; slot < tag + Slots(); ++slot) {
    if (a.changes_[slot] != b.changes_[slot]) return false;
  }
  return true;
}

bool Field::IsDefault(const Settings& s) const { return Equal(s, kDefaults); }

void Field::Copy(const Settings& from, Settings& to) const {
  if (syntax == kElements) ElementsOf(to) = ElementsOf(from);
  for (int slot = tag; slot < tag + Slots(); ++slot) to.changes_[slot] = from.changes_[slot];
}

void Field::Reset(Settings& s) const { Copy(kDefaults, s); }

}  // namespace lanefuzz
