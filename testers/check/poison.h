// What memory holds where a kernel must not look. Each pattern differs between the placements, so
// that no data can hide a stray access under both.
#pragma once

#include "kernels/api/lanefuzz.h"
#include "testers/check/arena.h"

namespace lanefuzz {

// Around and between input elements: a value that changes the result if it is used. NaN spoils a
// sum, but a maximum can swallow it, and needs the largest values.
constexpr Pattern InputPattern(lf_element element, bool takes_maximum, Placement placement) {
  struct Choices {
    uint32_t largest, next_largest, other;
  };
  constexpr Choices kChoices[] = {
      {0x7f800000, 0x7f7fffff, 0x7fc00000},  // f32: infinity, the largest finite value, NaN
      {0x7c007c00, 0x7bff7bff, 0x7e007e00},  // f16
      {0xffffffff, 0xfefefefe, 0x00000000},  // u8
      {0x7f7f7f7f, 0x7e7e7e7e, 0x80808080},  // s8
      {0x3fffffff, 0x3fffffff, 0xc0000000},  // s32
  };
  const Choices& choices = kChoices[element];
  return {placement == Placement::kEnd ? choices.largest
          : takes_maximum              ? choices.next_largest
                                       : choices.other};
}

// All of an output before the run. It is large in every type, and unlike any input pattern, so that
// poison copied into a gap still shows.
constexpr Pattern OutputPattern(lf_element element, Placement placement) {
  return {(placement == Placement::kEnd ? 0x7a7a7a7aU : 0x79797979U) |
          (element == LF_U8 ? 0x80808080 : 0)};
}

// Scratch, and memory that a kernel allocates: NaN and -1, or large.
constexpr Pattern DirtPattern(Placement placement) {
  return {placement == Placement::kEnd ? 0xffffffff : 0x7b7b7b7b};
}

}  // namespace lanefuzz
