#include "testers/case/field.h"

#include <cstring>

namespace lanefuzz {
namespace {

constexpr size_t kSlotBytes = 4;

const Setup& Defaults() {
  static const Setup defaults;
  return defaults;
}

const std::byte* Address(const Setup& setup, size_t offset) {
  return reinterpret_cast<const std::byte*>(&setup) + offset;
}

std::byte* Address(Setup& setup, size_t offset) {
  return reinterpret_cast<std::byte*>(&setup) + offset;
}

template <typename T>
T Load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, kSlotBytes);
  return value;
}

template <typename T>
void Store(std::byte* at, T value) {
  std::memcpy(at, &value, kSlotBytes);
}

}  // namespace

int Field::Slots() const {
  switch (syntax) {
    case kElements:
      return 0;
    case kSize:
    case kRange:
      return 2;
    case kSides:
      return 5;
    case kExtents:
      return 6;
    default:
      return 1;
  }
}

int Field::NumberSlots() const { return syntax == kSides ? kAutomaticSlot : Slots(); }

std::string_view Field::SlotName(int slot) const {
  static constexpr std::string_view kSideNames[] = {"top", "right", "bottom", "left"};
  if (syntax == kSize) return slot == 0 ? "h" : "w";
  if (syntax == kRange) return slot == 0 ? "begin" : "end";
  if (syntax == kSides) return slot == kAutomaticSlot ? keyword : kSideNames[slot];
  return syntax == kExtents ? std::string_view("012345").substr(slot, 1) : "";
}

double Field::Get(const Setup& setup, int slot) const {
  const std::byte* at = Address(setup, offset + slot * kSlotBytes);
  if (IsReal()) return Load<float>(at);
  return Load<int32_t>(at);
}

void Field::Set(Setup& setup, int slot, double value) const {
  std::byte* at = Address(setup, offset + slot * kSlotBytes);
  if (IsReal()) return Store(at, static_cast<float>(value));
  Store(at, static_cast<int32_t>(value));
}

double Field::Default(int slot) const { return Get(Defaults(), slot); }

const Elements& Field::ElementsOf(const Setup& setup) const {
  return *reinterpret_cast<const Elements*>(Address(setup, offset));
}

Elements& Field::ElementsOf(Setup& setup) const {
  return *reinterpret_cast<Elements*>(Address(setup, offset));
}

bool Field::Equal(const Setup& a, const Setup& b) const {
  if (syntax == kElements) return ElementsOf(a) == ElementsOf(b);
  for (int slot = 0; slot < Slots(); ++slot) {
    const size_t at = offset + slot * kSlotBytes;
    if (Load<int32_t>(Address(a, at)) != Load<int32_t>(Address(b, at))) return false;
  }
  return true;
}

bool Field::IsDefault(const Setup& setup) const { return Equal(setup, Defaults()); }

void Field::Copy(const Setup& from, Setup& to) const {
  if (syntax == kElements) ElementsOf(to) = ElementsOf(from);
  for (int slot = 0; slot < Slots(); ++slot) Set(to, slot, Get(from, slot));
}

void Field::Reset(Setup& setup) const { Copy(Defaults(), setup); }

}  // namespace lanefuzz
