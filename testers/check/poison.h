// What memory holds where a kernel must not look. Each pattern differs between the placements, so
// that no data can hide a stray access under both.
#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "reference/formats.h"
#include "testers/check/arena.h"

namespace lanefuzz {

// Around and between input elements: a value that changes the result if it is used. NaN spoils a
// sum, but a maximum can swallow it, and needs the largest values.
inline Pattern InputPattern(const reference::Format& whole, bool takes_maximum, Placement placement,
                            bool takes_minimum = false) {
  const reference::Format& format = whole.stored();
  // A wide integer is added to others, and must not wrap round to a small one.
  const double share = format.bytes > 2 ? 0.5 : 1;
  const std::array<double, 3> largest_next_other =
      format.is_float()
          ? std::array<double, 3>{HUGE_VAL, format.highest, takes_minimum ? -HUGE_VAL : NAN}
          : std::array{format.highest * share, format.highest * share - 1, format.lowest * share};
  const double value = largest_next_other[placement == Placement::kEnd ? 0 : takes_maximum ? 1 : 2];
  std::array<std::byte, sizeof(Pattern)> bytes{};
  format.pack({&value, 1}, 0, bytes.data());
  for (size_t i = format.bytes; i < bytes.size(); ++i) bytes[i] = bytes[i - format.bytes];
  return std::bit_cast<Pattern>(bytes);
}

// All of an output before the run. It is large in every format, and unlike any input pattern, so
// that poison copied into a gap still shows.
inline Pattern OutputPattern(const reference::Format& format, Placement placement) {
  return {(placement == Placement::kEnd ? 0x7a7a7a7aU : 0x79797979U) |
          (format.stored().lowest == 0 ? 0x80808080 : 0)};
}

// Scratch, and memory that a kernel allocates: NaN and -1, or large.
constexpr Pattern DirtPattern(Placement placement) {
  return {placement == Placement::kEnd ? 0xffffffff : 0x7b7b7b7b};
}

}  // namespace lanefuzz
