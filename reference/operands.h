// What a reference reads and writes. Every format is exact in a double, so one reference serves all
// of an operator's formats.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "kernels/api/lanefuzz.h"
#include "reference/formats.h"

namespace lanefuzz::reference {

// Extents in the logical order of lf_tensor. Rank 0 stands for a tensor that is absent.
struct Shape {
  int rank = 0;
  std::array<int64_t, LF_MAX_RANK> extents{};

  int64_t operator[](int axis) const { return extents[axis]; }
  bool operator==(const Shape&) const = default;

  int64_t Elements() const {
    int64_t count = rank > 0 ? 1 : 0;
    for (int axis = 0; axis < rank; ++axis) count *= extents[axis];
    return count;
  }
};

template <typename... Extents>
Shape MakeShape(Extents... extents) {
  return {sizeof...(extents), {static_cast<int64_t>(extents)...}};
}

// A dense row-major tensor, with the zero point already subtracted from its values.
struct Operand {
  Shape shape;
  const Format* format = &kF32;
  std::span<const double> values;
  std::span<const double> magnitudes;  // of a format of blocks; see lf_format
  std::span<const std::byte> bytes;    // as a kernel gets them
  int32_t zero_point = 0;
  float scale = 1;
  std::span<const float> channel_scales;
};

inline constexpr size_t kMaxOperands = 8;

// In the operator's order, with the outputs last. Those have no values. Their scale and the clamps
// in `params` are chosen from the exact result, so they are known only once values are allowed.
struct Operands {
  lf_params params{};
  std::array<Operand, kMaxOperands> all;
  size_t first_output = 0, count = 0;
  // A flag for each row of the output, which is all that shares every coordinate but the last. A
  // reference that samples may leave out the terms of a row whose flag is 0. Empty for all rows.
  std::span<const uint8_t> sample;

  bool Wants(int64_t row) const { return sample.empty() || sample[row] != 0; }
  const Operand& operator[](size_t index) const { return all[index]; }
  const Operand& output() const { return all[first_output]; }
  std::span<const Operand> outputs() const { return {&all[first_output], count - first_output}; }
  // For a structured binding that names them.
  template <size_t... kIndices>
  auto Tie() const {
    return std::tie(all[kIndices]...);
  }
};

// The result before any rounding or clamp, one output after another. It holds for every contract.
struct Exact {
  enum Mark : uint8_t {
    kNonFiniteOnPadding = 1,  // a weight that is infinite or NaN falls on padding
    kNanInWindow = 2,
    kEmptyWindow = 4,
    kNanIfFlushed = 8,      // a denormal is multiplied by an infinity
    kZeroOnNonFinite = 16,  // a weight of zero, or a denormal one, meets an infinity or a NaN
  };

  std::vector<double> value;
  std::vector<double> magnitude;  // the sum of the terms' magnitudes
  std::vector<uint8_t> marks;
  int64_t terms = 0;  // products in each sum
  // For a quantized type, value * unit is the real value. With channel scales it is the largest.
  double unit = 1;
  bool integers = false;  // every finite operand is an integer
  // How far each value can move if denormal operands count as zero. Empty if there are none.
  std::vector<double> flushable;
  // How far each value can move because an operand is not known exactly. Empty if all are.
  std::vector<double> doubt;
  std::vector<double> divisors;  // of a mean: what each pixel's values were divided by
  // Of an operator whose results have no bound in common. Each lies from its value up to `upper`,
  // before this many roundings of its magnitude.
  std::vector<double> upper, roundings;

  bool IsMarked() const {
    uint8_t any = 0;
    for (const uint8_t mark : marks) any |= mark;
    return any != 0;
  }

  // Starts a result of this many zeros, in the same storage.
  void Reset(size_t outputs) {
    for (std::vector<double>* sums : {&value, &magnitude}) {
      sums->resize(outputs);
      std::ranges::fill(*sums, 0.0);  // which is a memset, as `assign` is not
    }
    marks.assign(outputs, 0);
    flushable.clear();
    doubt.clear();
    divisors.clear();
    terms = 0;
    unit = 1;
    integers = false;
  }
};

// The values that one output element may take, as stored: the zero point is included.
struct Allowed {
  enum Flag : uint8_t {
    kNan = 1,            // may be NaN
    kClampBound = 2,     // may be either bound of the clamp, which without one are the infinities
    kSignedZero = 4,     // a zero must have the sign of `low`
    kUnchecked = 8,      // the contract says next to nothing about it
    kClamped = 16,       // the clamp, or the type's range, decides it
    kTie = 32,           // the exact value lies halfway between two outputs
    kFlushedBound = 64,  // may be zero, in place of a bound of the clamp that is denormal
  };

  double low, high;  // inclusive; empty if low > high
  float exact;       // unrounded and unclamped, for messages
  uint32_t flags;
};

// An operator's reference, in two steps so that kernels with different contracts share the first.
// Both reuse the storage of their result: they run tens of thousands of times a second.
struct Reference {
  std::function<void(const Operands&, Exact&)> evaluate;
  // Gets an element for each of the exact values.
  std::function<void(const Operands&, const Exact&, const lf_contract&, std::span<Allowed>)> allow;
  bool samples = false;  // it has one output, and is faster for a sample of its rows
};

}  // namespace lanefuzz::reference
