// The number formats that tensors are stored in. Each is one row of the table in formats.cc.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "reference/rounding.h"

namespace lanefuzz::reference {

struct Format {
  // Where the scales are that take stored numbers to real ones.
  enum Scales { kUnscaled, kPerTensor, kPerChannel, kInBlocks };
  struct BlockScale {
    const Format* format = nullptr;
    size_t offset = 0;
  };

  std::string_view name;  // followed by a NUL
  lf_element element = LF_OTHER;
  size_t bytes = 0;   // of a block
  int64_t block = 1;  // elements to a block
  Scales scales = kUnscaled;

  // Of a format whose elements stand alone.
  const Precision* precision = nullptr;  // null for integers
  double lowest = 0, highest = 0;        // the finite extremes
  std::string_view numpy, c_type;        // that hold an element, or else its bits
  // Stores each value plus the zero point, which must be exact in the format.
  void (*pack)(std::span<const double> values, int zero_point, std::byte* out) = nullptr;
  void (*unpack)(const std::byte* in, std::span<double> values) = nullptr;

  // Of a format of blocks, as in lf_format.
  std::array<BlockScale, 4> block_scales{};
  decltype(lf_format::decode) decode = nullptr;
  bool adds_minimum = false;  // its second scale is added to every element
  bool holds_sums = false;    // of its own codes, so that only a quantizer can make a block

  bool is_float() const { return precision != nullptr; }
  // It has a scale and a zero point outside its bytes.
  bool is_quantized() const { return scales == kPerTensor || scales == kPerChannel; }
  // What a case line spells out and a file holds: the elements themselves, or a block's bytes.
  const Format& stored() const;
  // The nearest element. Integers saturate, and take 0 for NaN.
  double Nearest(double value) const;
};

extern const Format kF32, kF16, kBf16, kU8, kS8, kS32, kQu8, kQs8, kQc8;
// Codes whose scales are in other operands: one to a row of inputs, to a channel, and to a block.
extern const Format kQd8, kQc4, kQb4;
// A power of two, which is only ever a block's scale.
extern const Format kE8m0;

inline const Format& Format::stored() const { return scales == kInBlocks ? kU8 : *this; }

// What a tensor's first element is aligned to: an element's size, or that of a block's scales.
inline size_t AlignmentOf(const Format& format) {
  if (format.scales != Format::kInBlocks) return format.bytes;
  const Format* scale = format.block_scales[0].format;
  return scale != nullptr && format.bytes % scale->bytes == 0 ? scale->bytes : 1;
}

// An engine's input names a format by its position, so new ones go at the end.
std::span<const Format* const> BuiltInFormats();

}  // namespace lanefuzz::reference
