// One of an operator's tensors, as the operator declares it.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "testers/case/fields.h"

namespace lanefuzz {

// Those of the reference, and then those that plug-ins have added.
std::span<const Format* const> Formats();

// An operand's generated values, before those that the case spells out replace some.
struct Generated {
  const Format& format;
  const reference::Shape& shape;
  uint64_t bits;  // random, from the seed, the operand and the set-up
  std::span<double> values;
};

struct Operand {
  // An input is written anew for each run, and a constant once, before the kernel is created.
  enum Use { kInput, kConstant, kOutput };

  std::string_view name;  // followed by a NUL
  Use use = kInput;
  const Format* Preset::* preset = &Preset::values;
  const Format* format = nullptr;                             // in place of the preset's
  const Format* (*choose_format)(const Settings&) = nullptr;  // in place of both
  // It multiplies an input, so it stays moderate and keeps its sign where the input is extreme,
  // tiny or negative. A contract's range of weights is about such operands.
  bool is_factor = false;
  int channel_axis = 0;        // along which its scales vary, if they do; -1 is the last
  double least = 0, most = 0;  // the values that it takes; both 0 for any
  std::string_view axes;       // a letter for each, in messages
  int stream = -1;             // tells its generated values from the others'; -1 for its position
  int like = -1;               // an earlier operand whose format and quantization it has
  // Moves generated values to where they tell most. They are rounded to the format afterwards.
  void (*adapt)(const Settings&, const Generated&) = nullptr;

  // By Field::Aspect, filled in by Complete. Null where the operator has no such field.
  std::array<const Field*, Field::kAspects> fields{};

  double Get(Field::Aspect aspect, const Settings& s, double otherwise = 0) const {
    return fields[aspect] != nullptr ? fields[aspect]->Get(s) : otherwise;
  }
  const Format& PresetFormat(const Settings& s) const {
    if (choose_format != nullptr) return *choose_format(s);
    return format != nullptr ? *format : *(PresetOf(s[fields::kType]).*preset);
  }
  const Format& FormatIn(const Settings& s) const {
    const uint32_t choice =
        fields[Field::kFormat] != nullptr ? fields[Field::kFormat]->Bits(s, 0) : 0;
    return choice > 0 ? *Formats()[choice - 1] : PresetFormat(s);
  }
  bool Takes(double value) const { return least == most || (value >= least && value <= most); }
  // The value if it takes it, and otherwise one that it does. Different values mostly stay so.
  double Within(double value, const Format& stored) const;
};

// Throws BadInput if there is none.
const Format& FindFormat(std::string_view name);
// Takes the place of one that has its name. The operators' fields must then be told.
void AddFormat(const Format& format);
// Gives a field of the aspect kFormat its choices: auto, and then the formats.
void OfferFormats(Field& field);

}  // namespace lanefuzz
