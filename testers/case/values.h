// What fields hold. Generated tests name all of it, so it only grows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

namespace lanefuzz {

// In the order of lf_type.
enum class Type : int32_t { f32, f16, qu8, qs8, qc8, u8, s8, bf16 };
enum class Layout : int32_t { nhwc, nchw };
enum class Data : int32_t {
  varied,
  exact,
  sparse,
  positive,
  negative,
  extremes,
  wide,
  tiny,
  special,
  huge
};
enum class Buffers : int32_t { fresh, reused };
enum class InPlace : int32_t { no, input, input2 };

constexpr bool IsQuantized(Type type) {
  return type == Type::qu8 || type == Type::qs8 || type == Type::qc8;
}

inline constexpr float kInf = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
// A clamp at the far infinity is `auto`: it is chosen from the data, to bind on part of the output.
inline constexpr float kAutoMin = kInf, kAutoMax = -kInf;
inline constexpr int32_t kAutoZeroPoint = std::numeric_limits<int32_t>::min();

struct Size {
  int32_t h = 0, w = 0;
  bool operator==(const Size&) const = default;
};

struct Sides {
  int32_t top = 0, right = 0, bottom = 0, left = 0;
  int32_t automatic = 0;  // `same` for padding, `auto` for a border; the sides are then 0
  bool operator==(const Sides&) const = default;
};
inline constexpr Sides kAutomatic{.automatic = 1};

struct Range {
  int32_t begin = 0, end = 0;  // both 0: everything
  bool operator==(const Range&) const = default;
};

// Up to six extents, outermost first, followed by zeros.
using Extents = std::array<int32_t, 6>;
inline constexpr int32_t kEmptyExtent = -1;  // stands for an extent of 0, since 0 ends the list

// Up to six axes, followed by kNoAxis.
using Axes = std::array<int32_t, 6>;
inline constexpr int32_t kLastAxis = -1, kNoAxis = -2;

// An element that the case spells out, by its row-major index in the logical shape.
struct Element {
  int64_t index;
  double value;  // as stored, with the zero point

  bool operator==(const Element& other) const {
    return index == other.index &&
           std::bit_cast<uint64_t>(value) == std::bit_cast<uint64_t>(other.value);
  }
};
using Elements = std::vector<Element>;  // by rising index

// Every element of a tensor.
inline Elements Values(std::initializer_list<double> values) {
  Elements elements;
  for (const double value : values) elements.push_back({std::ssize(elements), value});
  return elements;
}

}  // namespace lanefuzz
