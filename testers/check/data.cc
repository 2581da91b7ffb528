#include "testers/check/data.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "reference/vectorized.h"
#include "testers/case/layout.h"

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
int32_t SmallInteger(Data mode, bool is_factor, uint32_t bits) {
  const int32_t sign = (bits & 1) != 0 ? -1 : 1;
  if (mode == Data::sparse && is_factor) return (bits & 6) == 0 ? sign : 0;
  return sign * (1 + Below(bits, mode == Data::sparse ? 2 : 4));
}

// The extremes lie on one side for a whole tensor or a whole row, so neighbouring lanes add up.
bool OnHighSide(uint64_t tensor_bits, uint32_t row_bits) {
  return ((tensor_bits & 2) != 0 ? tensor_bits : row_bits) & 1;
}

void PaintFloats(const Canvas& canvas, Data mode, const TensorSource& source) {
  const reference::Precision& limits = *source.format.precision;
  const int precision = std::ilogb(limits.exact_integers), exponents = std::ilogb(limits.max) + 1;
  const double step = PowerOfTwo(-precision), least = limits.min_denormal, highest = limits.max;
  const bool is_factor = source.operand.is_factor;
  const bool is_input = source.operand.use == Operand::kInput && !is_factor;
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
      return canvas.Paint(
          [=](uint32_t bits, uint32_t) { return SmallInteger(mode, is_factor, bits); });
    case Data::positive:
    case Data::negative: {
      const uint32_t sign = mode == Data::negative && !is_factor ? 1 : 0;
      return canvas.Paint([=](uint32_t bits, uint32_t) { return varied((bits & ~1U) | sign); });
    }
    case Data::extremes: {
      // Sums of a few of them stay finite, but not in any narrower type.
      const double size =
          is_input ? PowerOfTwo(exponents - std::bit_width<unsigned>(exponents)) : 1;
      return canvas.Paint([=, hash = canvas.hash](uint32_t bits, uint32_t row) {
        return size * varied((bits & ~1U) | 0xc0000000 | (OnHighSide(hash, row) ? 0 : 1));
      });
    }
    case Data::wide:
    case Data::huge:
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return varied(bits) *
               PowerOfTwo(static_cast<int>(bits >> 1 & (exponents / 2 - 1)) - exponents / 4);
      });
    case Data::tiny:
      // On both sides of the least normal number.
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return is_factor ? varied(bits) : varied(bits) / step * least;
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
  const Format& format = source.format;
  const bool is_sum = format.bytes > 2;
  const bool narrowed = source.range.min != source.range.max;
  // Relative to the zero point, as all values here are. A sum starts about as large as a product.
  const auto low = static_cast<int32_t>(
      is_sum ? -8191 : (narrowed ? source.range.min : format.lowest) - source.zero_point);
  const auto high = static_cast<int32_t>(
      is_sum ? 8191 : (narrowed ? source.range.max : format.highest) - source.zero_point);
  const auto between = [](uint32_t bits, int32_t from, int32_t to) {
    return from + Below(bits, to - from + 1);
  };
  const int32_t zero = std::clamp(0, low, high);
  const bool is_factor = source.operand.is_factor;
  switch (mode) {
    case Data::varied:
      return canvas.Paint([=](uint32_t bits, uint32_t) { return between(bits, low, high); });
    case Data::exact:
    case Data::sparse:
    case Data::tiny:
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        const int32_t value =
            mode == Data::tiny ? between(bits, -1, 1) : SmallInteger(mode, is_factor, bits);
        return std::clamp(value < low || value > high ? -value : value, low, high);
      });
    case Data::positive:
    case Data::negative: {
      // A zero point at the end of the type leaves no room on one side: take that end's half.
      const int32_t middle = zero == low || zero == high ? (low + high) / 2 : zero;
      const bool below = mode == Data::negative && !is_factor;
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
      // A start of up to 2^27 takes a sum past what a float holds exactly.
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return is_sum ? static_cast<int32_t>(bits) >> (4 + bits % 16)
                      : std::clamp(between(bits, low, high) >> (bits & 7), low, high);
      });
    case Data::huge:
      // A start anywhere in an int32, or next to a half or the whole of its range.
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        const int32_t near = (bits & 4) != 0 ? (1 << 30) + between(bits, -8191, 8191)
                                             : INT32_MAX - between(bits, 0, 32767) * 64;
        const int32_t start = (bits & 2) != 0 ? static_cast<int32_t>(bits >> 1) : near;
        return !is_sum ? between(bits, low, high) : (bits & 1) != 0 ? -start : start;
      });
    case Data::special: {
      const int32_t specials[] = {low, high, zero, std::min(low + 1, high)};
      return canvas.Paint([=](uint32_t bits, uint32_t) {
        return (bits & 4) == 0 ? specials[bits & 3] : between(bits, low, high);
      });
    }
  }
}

// A block's codes are any bytes. Its scales are floats of the data's kind, or 1 where sums are to
// be exact, and are never infinite or NaN.
void PaintBlocks(const Shape& shape, uint64_t hash, Data mode, const TensorSource& source,
                 std::span<double> bytes) {
  const Format& format = source.format;
  const bool is_plain = mode == Data::extremes || mode == Data::special;
  PaintIntegers(Canvas(StoredShape(shape, format), hash, bytes), is_plain ? mode : Data::varied,
                {source.operand, format.stored()});
  Shape blocks = shape;
  blocks.extents[shape.rank - 1] /= format.block;
  std::vector<double> scales(blocks.Elements(), 1);
  for (const auto& [of_scale, offset] : format.block_scales) {
    if (of_scale == nullptr) break;
    if (mode != Data::exact && mode != Data::sparse)
      PaintFloats(Canvas(blocks, Mix(hash, offset), scales), mode, {source.operand, *of_scale});
    for (size_t block = 0; block < scales.size(); ++block) {
      const double scale = std::isfinite(scales[block]) ? scales[block] : 0;
      std::byte packed[sizeof(float)];
      of_scale->pack({&scale, 1}, 0, packed);
      reference::kU8.unpack(packed, bytes.subspan(block * format.bytes + offset, of_scale->bytes));
    }
  }
}

// Whether a kernel may have to round this input, or its scales, to f16 to multiply it.
bool MeetsNarrowWeights(const TensorSource& source) {
  return source.format.is_float() && source.factor != nullptr && source.factor != &source.format &&
         (!source.factor->is_float() || source.factor == &reference::kF16);
}

// Most of f32's range is lost in such a kernel, and says little about it. So only one seed in eight
// uses all of it, and the others put their extreme and tiny values at the ends of f16's range.
void PaintNarrowedInput(const Canvas& canvas, Data mode, int32_t seed, const TensorSource& source) {
  const bool has_codes = !source.factor->is_float();
  const bool is_bounded = seed % 8 != 6 && mode >= Data::extremes;
  PaintFloats(canvas, mode, {source.operand, is_bounded ? reference::kF16 : source.format});
  for (double& value : canvas.out) {
    // A scale is a 127th of the largest value.
    if (is_bounded && has_codes)
      value = !std::isfinite(value) ? 0 : mode == Data::tiny ? value * 128 : value;
  }
  if (is_bounded && source.format.bytes < sizeof(float)) {
    for (double& value : canvas.out) value = source.format.Nearest(value);
  }
  if (source.factor->block % 32 != 0 || (mode != Data::exact && mode != Data::sparse)) return;
  // With 127 in every block the scale is 1, and sums stay exact. With 254, odd numbers are ties.
  const double largest = seed % 4 == 3 ? 254 : 127;
  for (size_t i = 0; i < canvas.out.size(); i += 32) {
    double& value = canvas.out[i + canvas.keys[i] % 32];
    value = std::copysign(largest, value);
  }
  // A block of zeros has no scale to divide by.
  const auto block = static_cast<size_t>(source.factor->block);
  for (size_t i = 0; mode == Data::sparse && i + block <= canvas.out.size(); i += block) {
    if (Scramble(canvas.keys[i]) % 4 == 0) std::ranges::fill(canvas.out.subspan(i, block), 0);
  }
}

}  // namespace

bool IntegerRange::Contains(double value) const {
  return (min == max || (value >= min && value <= max)) &&
         (multiple <= 1 || static_cast<int>(value) % multiple == 0);
}

void GenerateValues(const Settings& setup, const TensorSource& source, const Shape& shape,
                    std::vector<double>& values) {
  const Operand& operand = source.operand;
  const Format& format = source.format;
  values.resize(StoredShape(shape, format).Elements());
  if (values.empty()) return;
  const Data mode = setup[fields::kData];
  const uint64_t hash = Mix(Mix(setup[fields::kSeed], operand.stream), source.setup_index);
  if (format.scales == Format::kInBlocks) {
    PaintBlocks(shape, hash, mode, source, values);
  } else if (MeetsNarrowWeights(source)) {
    PaintNarrowedInput(Canvas(shape, hash, values), mode, setup[fields::kSeed], source);
  } else {
    (format.is_float() ? PaintFloats : PaintIntegers)(Canvas(shape, hash, values), mode, source);
  }
  if (operand.adapt != nullptr && !format.is_quantized()) {
    operand.adapt(setup, {format, shape, hash, values});
    for (double& value : values) value = format.stored().Nearest(value);
  }
  if (source.range.multiple > 1) {
    for (double& value : values)
      value -= (static_cast<int>(value) + source.zero_point) % source.range.multiple;
  }
  if (operand.least != operand.most) {
    for (double& value : values)
      value = operand.Within(operand.least > 0 ? std::abs(value) : value, format);
  }
  for (const auto& [index, value] : operand.fields[Field::kData]->ElementsOf(setup))
    values[index] = format.stored().Nearest(value) - source.zero_point;
}

float Mantissa(const Settings& setup, uint64_t stream) {
  const Data mode = setup[fields::kData];
  if (mode == Data::exact || mode == Data::sparse) return 1;
  constexpr uint32_t kMask = (1 << 23) - 1;
  const int32_t seed = setup[fields::kSeed];
  const auto bits = static_cast<uint32_t>(Mix(Mix(seed, stream), 5));
  return std::bit_cast<float>(0x3f800000 | ((seed % 8 == 7 ? bits % 8 - 4 : bits) & kMask));
}

}  // namespace lanefuzz
