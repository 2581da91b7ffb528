// A row of an operator's field table. Decoding, encoding, parsing, printing, mutating, shrinking
// and test emission all work from these rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "testers/case/case.h"

namespace lanefuzz {

// The tensors of an operator. A case can spell out all but the output.
enum Role { kInput, kInput2, kWeights, kBias, kOutput };
inline constexpr int kRoles = 5;
inline constexpr std::string_view kRoleNames[kRoles] = {"input", "input2", "weights", "bias",
                                                        "output"};

// A field is made of numeric slots, such as a height and a width, each with a tag of its own.
struct Field {
  enum Syntax { kInteger, kChoice, kSize, kSides, kRange, kExtents, kScale, kClamp, kElements };
  enum Flag {
    kPerSetup = 1,   // a later set-up may change it
    kQuantized = 2,  // only quantized types have it
    kWork = 4,       // the larger it is, the longer a case takes
    kRare = 8,       // fuzzed cases mostly leave it at its default
  };

  std::string_view name;
  size_t offset;  // in Setup
  uint8_t tag;    // of the first slot; part of the corpus format, so it never changes
  Syntax syntax = kInteger;
  int flags = 0;
  int32_t min = 0;
  int32_t usual = 0;         // most fuzzed values are at most this
  int32_t fuzz_max = 0;      // and all are at most this
  int32_t limit = 0;         // the largest that a typed case may hold
  std::string_view keyword;  // names the default, or for kSides the automatic value
  std::span<const std::string_view> choices;
  std::string_view enum_name;  // the C++ type of `choices`, unless they are false and true
  Role role = kInput;          // of kElements
  std::string_view help;

  bool Has(Flag flag) const { return (flags & flag) != 0; }
  bool IsAutoClamp(double value) const { return syntax == kClamp && value == -Default(); }
  bool IsReal() const { return syntax == kScale || syntax == kClamp; }
  int Slots() const;
  int NumberSlots() const;  // without the one that says whether sides are automatic
  std::string_view SlotName(int slot) const;  // empty if the field has one slot

  double Get(const Setup& setup, int slot = 0) const;
  void Set(Setup& setup, int slot, double value) const;
  double Default(int slot = 0) const;
  const Elements& ElementsOf(const Setup& setup) const;
  Elements& ElementsOf(Setup& setup) const;

  bool Equal(const Setup& a, const Setup& b) const;
  bool IsDefault(const Setup& setup) const;
  void Copy(const Setup& from, Setup& to) const;
  void Reset(Setup& setup) const;

  // The same field with an operator's own fuzz range.
  constexpr Field Fuzzed(int32_t new_usual, int32_t new_max) const {
    Field field = *this;
    field.usual = new_usual;
    field.fuzz_max = new_max;
    return field;
  }

  constexpr Field Rare() const {
    Field field = *this;
    field.flags |= kRare;
    return field;
  }
};

// The slot of a kSides field that holds Sides::automatic.
inline constexpr int kAutomaticSlot = 4;

}  // namespace lanefuzz
