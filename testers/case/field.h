// A row of an operator's field table. Storing, decoding, encoding, parsing, printing, mutating and
// shrinking all work from these rows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "reference/operands.h"
#include "testers/case/values.h"

namespace lanefuzz {

using reference::kMaxOperands;

class Facts;
template <typename T>
struct FieldOf;

// The values of one set-up's fields. A new one holds every default, for any operator.
class Settings {
 public:
  template <typename T>
  T operator[](const FieldOf<T>& field) const;
  template <typename T>
  void Set(const FieldOf<T>& field, const std::type_identity_t<T>& value);

  uint64_t Hash() const;
  bool operator==(const Settings&) const = default;

 private:
  friend struct Field;

  std::array<uint32_t, 256>
      changes_{};  // by tag: the bits in which a slot differs from its default
  std::array<Elements, kMaxOperands> spelled_;
};

// A field is made of numeric slots, such as a height and a width, each with a tag of its own.
struct Field {
  enum Syntax {
    kInteger,
    kChoice,
    kSize,
    kSides,
    kRange,
    kExtents,
    kScale,
    kClamp,
    kReal,
    kElements,
    kAxes
  };
  enum Flag {
    kPerSetup = 1,  // a later set-up may change it
    kOptIn = 2,     // a kernel gets only the default, unless its domain names the field
    kWork = 4,      // the larger it is, the longer a case takes
    kRare = 8,      // fuzzed cases mostly leave it at its default
    kGap = 16,      // it leaves room between elements, and `dense` sets it to 0
    kOfHost = 32,   // it is about how a kernel is tested: none is told, and no mutant inherits it
    kMayBeEmpty = 1 << 8,  // an extent that may be 0, for a kernel whose domain names `empty`
    kSelects = 1 << 9,     // it says what is computed: it is always printed, and picks the kernels
  };
  // What it says of its operand.
  enum Aspect {
    kNone,
    kFormat,
    kStride,
    kBatchStride,
    kZeroPoint,
    kStep,
    kData,
    kAlignment,
    kAspects
  };

  std::string_view name;  // followed by a NUL, as the choices are
  int tag = 0;            // of the first slot, in an engine's input; 0 takes the next that is free
  Syntax syntax = kInteger;
  int flags = 0;
  int32_t min = 0;
  int32_t usual = 0;          // most fuzzed values are at most this
  int32_t fuzz_max = 0;       // and all are at most this
  int32_t limit = 0;          // the largest that a typed case may hold
  float least = 0, most = 0;  // the range of kReal
  uint32_t initial = 0;       // the default's bits
  std::string_view keyword;   // names the default, or for kSides the automatic value
  std::span<const std::string_view> choices;
  size_t unmarked_choices = 0;  // those that an input without the marker can pick
  Aspect aspect = kNone;
  std::string_view operand_name;
  size_t operand = 0;  // its position, filled in by Complete
  // A slot as the kernel sees it, where that may differ from what is stored.
  double (*resolve)(const Field&, int slot, const Facts&) = nullptr;
  std::string_view step;  // the field by whose multiples it can be cut, leaving windows in place
  int place = 0;          // fields are printed in this order
  std::string_view help;

  bool Has(Flag flag) const { return (flags & flag) != 0; }
  bool IsAutoClamp(double value) const { return syntax == kClamp && value == -Default(); }
  // What a slot holds for an extent of 0.
  int32_t Empty() const { return syntax == kExtents ? kEmptyExtent : 0; }
  bool IsEmpty(double value) const { return Has(kMayBeEmpty) && value == Empty(); }
  bool IsReal() const { return syntax == kScale || syntax == kClamp || syntax == kReal; }
  int Slots() const {
    constexpr int kSlots[] = {1, 1, 2, 5, 2, 6, 1, 1, 1, 0, 6};  // by Syntax
    return kSlots[syntax];
  }
  int NumberSlots() const;  // without the one that says whether sides are automatic
  std::string_view SlotName(int slot) const;  // empty if the field has one slot

  uint32_t Bits(const Settings& s, int slot) const {
    return s.changes_[tag + slot] ^ DefaultBits(slot);
  }
  void SetBits(Settings& s, int slot, uint32_t bits) const {
    s.changes_[tag + slot] = bits ^ DefaultBits(slot);
  }
  double Get(const Settings& s, int slot = 0) const { return ValueOf(Bits(s, slot)); }
  void Set(Settings& s, int slot, double value) const;
  double Default(int slot = 0) const { return ValueOf(DefaultBits(slot)); }
  const Elements& ElementsOf(const Settings& s) const { return s.spelled_[operand]; }
  Elements& ElementsOf(Settings& s) const { return s.spelled_[operand]; }

  bool Equal(const Settings& a, const Settings& b) const;
  bool IsDefault(const Settings& s) const;
  void Copy(const Settings& from, Settings& to) const;
  void Reset(Settings& s) const;

  // The same field with an operator's own fuzz range, or with more flags.
  constexpr Field Fuzzed(int32_t new_usual, int32_t new_max) const {
    Field field = *this;
    field.usual = new_usual;
    field.fuzz_max = new_max;
    return field;
  }
  constexpr Field With(Flag flag) const {
    Field field = *this;
    field.flags |= flag;
    return field;
  }

  uint32_t DefaultBits(int slot) const { return syntax == kExtents && slot > 0 ? 0 : initial; }
  double ValueOf(uint32_t bits) const {
    if (IsReal()) return std::bit_cast<float>(bits);
    return std::bit_cast<int32_t>(bits);
  }
};

// A field whose slots make up a T, for the code of an operator that has it.
template <typename T>
struct FieldOf : Field {
  using Words = std::array<uint32_t, sizeof(T) / sizeof(uint32_t)>;

  constexpr FieldOf(const Field& field) : Field(field) {}
};

template <typename T>
T Settings::operator[](const FieldOf<T>& field) const {
  typename FieldOf<T>::Words words;
  for (size_t slot = 0; slot < words.size(); ++slot) words[slot] = field.Bits(*this, slot);
  return std::bit_cast<T>(words);
}

template <typename T>
void Settings::Set(const FieldOf<T>& field, const std::type_identity_t<T>& value) {
  const auto words = std::bit_cast<typename FieldOf<T>::Words>(value);
  for (size_t slot = 0; slot < words.size(); ++slot) field.SetBits(*this, slot, words[slot]);
}

// The slot of a kSides field that holds Sides::automatic.
inline constexpr int kAutomaticSlot = 4;

}  // namespace lanefuzz
