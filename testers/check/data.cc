#include "testers/check/data.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "reference/vectorized.h"
#include "testers/case/random.h"
#include "testers/tensor/element.h"

namespace lanefuzz {
namespace {

constexpr uint32_t kColumnStep = 0x9e3779b9;

constexpr uint32_t Scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x21f0aaad;
  x = (x ^ x >> 15) * 0x735a2d97;
  return x ^ x >> 15;
}

// Uniform in [0, count), for counts up to 2^16.
constexpr int32_t Below(uint32_t bits, uint32_t count) {
  return static_cast<int32_t>((bits >> 16) * count >> 16);
}

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(1023 + exponent) << 52);
}

// What each element's random bits come from. With these in flat arrays, short rows vectorise too.
struct Canvas {
  static constexpr size_t kLanes = 8;

  Canvas(const Shape& shape, uint64_t tensor_hash, std::span<double> values);

  // Sets each element to draw(its own random bits, its row's).
  template <typename Draw>
  void Paint(Draw draw) const {
    reference::Vectorized([=, *this] {
#pragma clang loop vectorize_width(kLanes)
      for (size_t i = 0; i < out.size(); ++i) out[i] = draw(Scramble(keys[i]), rows[i]);
    });
  }

  uint64_t hash;
  std::span<double> out;
  uint32_t *keys, *rows;  // valid until the next canvas
};

Canvas::Canvas(const Shape& shape, uint64_t tensor_hash, std::span<double> values)
    : hash(tensor_hash), out(values) {
  thread_local std::vector<uint32_t> storage;
  storage.resize(std::max(storage.size(), 2 * (out.size() + kLanes)));
  keys = storage.data();
  rows = keys + out.size() + kLanes;
  reference::Vectorized([*this, shape] {
    using Lanes = uint32_t __attribute__((ext_vector_type(kLanes)));
    // Axes count from the innermost, so that one more outer axis of extent 1 changes nothing.
    static constexpr uint64_t kSteps[] = {0, Mix(0, 1), Mix(0, 2), Mix(0, 3), Mix(0, 4), Mix(0, 5)};
    const int last = shape.rank - 1;
    const size_t columns = shape[last];
    std::array<int64_t, LF_MAX_RANK> at{};
    uint64_t position = 0;
    for (size_t row = 0; row < out.size(); row += columns) {
      const Lanes row_bits = static_cast<uint32_t>(Mix(hash, position));
      Lanes next = row_bits + Lanes{0, 1, 2, 3, 4, 5, 6, 7} * kColumnStep;
#pragma nounroll
      for (size_t i = row; i < row + columns; i += kLanes, next += uint32_t{kLanes} * kColumnStep) {
        std::memcpy(keys + i, &next, sizeof next);
        std::memcpy(rows + i, &row_bits, sizeof row_bits);
      }
      for (int axis = last - 1; axis >= 0; at[axis--] = 0) {
        position += kSteps[last - axis];
        if (++at[axis] < shape[axis]) break;
        position -= shape[axis] * kSteps[last - axis];
      }
    }
  });
}

// Small whole numbers, whose sums are exact in any order. Sparse ones stay so in long f16 sums.
int32_t SmallInteger(Data mode, Role role, uint32_t bits) {
  const int32_t sign = (bits & 1) != 0 ? -1 : 1;
  if (mode == Data::sparse && role == kWeights) return (bits & 6) == 0 ? sign : 0;
  return sign * (1 + Below(bits, mode == Data::sparse ? 2 : 4));
}

// The extremes lie on one side for a whole tensor or a whole row, so neighbouring lanes add up.
bool OnHighSide(uint64_t tensor_bits, uint32_t row_bits) {
  return ((tensor_bits & 2) != 0 ? tensor_bits : row_bits) & 1;
}

void PaintFloats(const Canvas& canvas, Data mode, const TensorSource& source) {
  const bool half = source.element == LF_F16;
  const int precision = half ? 11 : 24;
  const double step = PowerOfTwo(-precision);
  const double least = PowerOfTwo(half ? -24 : -149);
  const double highest = Highest(source.element);
  const Role role = source.role;
  const bool is_input = role == kInput || role == kInput2;
  // In (-1, 1), never 0, with every bit of the mantissa in use.
  const auto varied = [=](uint32_t bits) {
    const int32_t magnitude = static_cast<int32_t>(bits >> (32 - precision)) |
                              static_cast<int32_t>(bits >> (33 - precision) == 0);
    return ((bits & 1) != 0 ? -magnitude : magnitude) * step;
  };
  switch (mode) {
    case Data::varied:
      return canvas.Paint([=](uint32_t bits, uint32_t) { return varied(bits); });
    case Data::exact:
    case Data::sparse:
      return canvas.Paint([=](uint32_t bits, uint32_t) { return SmallInteger(mode, role, bits); });
    case Data::positive:
    case Data::negative: {
      const uint32_t sign = mode == Data::negative && role != kWeights ? 1 : 0;
      return canvas.Paint([=](uint32_t bits, uint32_t) { return varied((bits & ~1U) | sign); });
    }
    case Data::extremes: {
      // Sums of a few of them stay finite, but not in any narrower type.
      const double size = is_input ? PowerOfTwo(half ? 11 : 120) : 1;
      return canvas.Paint([=, hash = canvas.hash](uint32_t bits, uint32_t row) {
        return size * varied((bits & ~1U) | 0xc0000000 | (OnHighSide(hash, row) ? 0 : 1));
      });
    }
    case Data::wide:
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return varied(bits) * PowerOfTwo(half ? static_cast<int>(bits >> 1 & 7) - 4
                                              : static_cast<int>(bits >> 1 & 63) - 32);
      });
    case Data::tiny:
      // On both sides of the least normal number.
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return role == kWeights ? varied(bits) : varied(bits) / step * least;
      });
    case Data::special: {
      const double specials[] = {kNan, kInf, -kInf, -0.0, 0.0, least, highest, -highest};
      // Each tensor has its own density, so that long sums too are sometimes spared.
      const uint32_t one_in = 2U << canvas.hash % 7;
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return (Scramble(bits + kColumnStep) & (one_in - 1)) == 0 ? specials[bits >> 1 & 7]
                                                                  : varied(bits);
      });
    }
  }
}

void PaintIntegers(const Canvas& canvas, Data mode, const TensorSource& source) {
  const bool is_bias = source.element == LF_S32;
  const bool narrowed = source.range.min != source.range.max;
  // Relative to the zero point, as all values here are. The bias is about as large as a product.
  const auto low = static_cast<int32_t>(
      is_bias ? -8191 : (narrowed ? source.range.min : Lowest(source.element)) - source.zero_point);
  const auto high = static_cast<int32_t>(
      is_bias ? 8191 : (narrowed ? source.range.max : Highest(source.element)) - source.zero_point);
  const auto between = [](uint32_t bits, int32_t from, int32_t to) {
    return from + Below(bits, to - from + 1);
  };
  const int32_t zero = std::clamp(0, low, high);
  const Role role = source.role;
  switch (mode) {
    case Data::varied:
      return canvas.Paint([=](uint32_t bits, uint32_t) { return between(bits, low, high); });
    case Data::exact:
    case Data::sparse:
    case Data::tiny:
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        const int32_t value =
            mode == Data::tiny ? between(bits, -1, 1) : SmallInteger(mode, role, bits);
        return std::clamp(value < low || value > high ? -value : value, low, high);
      });
    case Data::positive:
    case Data::negative: {
      // A zero point at the end of the type leaves no room on one side: take that end's half.
      const int32_t middle = zero == low || zero == high ? (low + high) / 2 : zero;
      const bool below = mode == Data::negative && role != kWeights;
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return below ? between(bits, low, middle - 1) : between(bits, middle, high);
      });
    }
    case Data::extremes:
      return canvas.Paint([=, hash = canvas.hash](uint32_t bits, uint32_t row) {
        const int32_t inset = (bits & 7) == 0 ? std::min(Below(bits, 4), high - low) : 0;
        return OnHighSide(hash, row) ? high - inset : low + inset;
      });
    case Data::wide:
      // A bias of up to 2^27 takes the sum past what a float holds exactly.
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return is_bias ? static_cast<int32_t>(bits) >> (4 + bits % 16)
                       : std::clamp(between(bits, low, high) >> (bits & 7), low, high);
      });
    case Data::special: {
      const int32_t specials[] = {low, high, zero, std::min(low + 1, high)};
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return (bits & 4) == 0 ? specials[bits & 3] : between(bits, low, high);
      });
    }
  }
}

}  // namespace

bool IntegerRange::Contains(double value) const {
  return (min == max || (value >= min && value <= max)) &&
         (multiple <= 1 || static_cast<int>(value) % multiple == 0);
}

void GenerateValues(const Setup& setup, const TensorSource& source, const Shape& shape,
                    std::vector<double>& values) {
  values.resize(shape.Elements());
  if (values.empty()) return;
  const Canvas canvas(shape, Mix(Mix(setup.seed, source.role), source.setup_index), values);
  (IsFloat(source.element) ? PaintFloats : PaintIntegers)(canvas, setup.data, source);
  if (source.range.multiple > 1) {
    for (double& value : values)
      value -= (static_cast<int>(value) + source.zero_point) % source.range.multiple;
  }
  const Elements* const spelled[] = {&setup.input_data, &setup.input2_data, &setup.weight_data,
                                     &setup.bias_data};
  for (const auto& [index, value] : *spelled[source.role])
    values[index] = Nearest(source.element, value) - source.zero_point;
}

}  // namespace lanefuzz
