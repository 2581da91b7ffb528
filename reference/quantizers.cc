#include "reference/quantizers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "reference/blocks.h"
#include "reference/input_rounding.h"
#include "reference/survey.h"

namespace lanefuzz::reference {

// What is known of a block's numbers, and the means to put them into its bytes.
class BlockPrediction {
 public:
  BlockPrediction(const lf_contract& contract, std::span<Allowed> bytes)
      : contract_(contract), bytes_(bytes) {
    std::ranges::fill(bytes, Allowed{});
    codes.fill(kLost);
  }

  void PutFloat(int at, const Interval& value, const Format& format = kF16) {
    const Interval stored = &format == &kF16 ? StoredAsHalf(value, contract_) : value;
    const auto bits = [&](double x) {
      const double size = std::abs(x);
      uint32_t word = 0;
      format.pack({&size, 1}, 0, reinterpret_cast<std::byte*>(&word));
      return 1.0 * word;
    };
    const auto [least, most] = std::minmax({bits(stored.low), bits(stored.high)});
    const bool may_be_zero = stored.low <= 0 && stored.high >= 0;
    const int last = static_cast<int>(format.bytes) - 1;
    const Interval size =
        std::isfinite(value.radius()) ? Interval{may_be_zero ? 0 : least, most} : kLost;
    for (int i = 0; i <= last; ++i) Put(at + i, 0, size, 8 * i, i == last ? 7 : 8);
    Put(at + last, 7, {stored.high < 0 ? 1.0 : 0, stored.low > 0 ? 0 : 1.0}, 0, 1);
  }

  void PutInteger(int at, const Interval& value, int bytes) {
    for (int i = 0; i < bytes; ++i) Put(at + i, 0, value, 8 * i, 8);
  }

  // Of each code, `bits` from bit `first` on, in the order that the decoders read them.
  void PutCodes(int at, int bits, int run, int first = 0) {
    const int in_run = 8 / bits * run;
    for (int i = 0; i < count; ++i)
      Put(at + i / in_run * run + i % run, i % in_run / run * bits, codes[i], first, bits);
  }

  Interval SumOfCodes(int first, int length) const {
    Interval sum = {0, 0};
    for (const Interval& code : std::span(codes).subspan(first, length))
      sum = {sum.low + code.low, sum.high + code.high};
    return sum;
  }

  Interval scale = kLost, minimum = kLost;
  std::array<Interval, 256> codes{};
  int count = 0;

 private:
  // Bits that a carry may run through can be anything.
  void Put(int at, int shift, const Interval& number, int first, int bits) {
    const int64_t mask = (1 << bits) - 1;
    const bool is_known = std::isfinite(number.radius());
    const int64_t low = is_known ? static_cast<int64_t>(number.low) >> first : 0;
    const int64_t high = is_known ? static_cast<int64_t>(number.high) >> first : mask;
    const bool carries = low >> bits != high >> bits;
    bytes_[at].low += static_cast<double>((carries ? 0 : low & mask) << shift);
    bytes_[at].high += static_cast<double>((carries ? mask : high & mask) << shift);
  }

  const lf_contract& contract_;
  std::span<Allowed> bytes_;
};

namespace {

// blocks.cc describes each layout.
// clang-format off
constexpr Quantizer kQuantizers[] = {
    {"q4_0", Quantizer::kExtreme, 8, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale);
       b.PutCodes(2, 4, 16);
     }},
    {"q4_1", Quantizer::kRange, 15, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale);
       b.PutFloat(2, b.minimum);
       b.PutCodes(4, 4, 16);
     }},
    {"q5_0", Quantizer::kExtreme, 16, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale);
       b.PutCodes(2, 1, 1, 4);
       b.PutCodes(6, 4, 16);
     }},
    {"q5_1", Quantizer::kRange, 31, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale);
       b.PutFloat(2, b.minimum);
       b.PutCodes(4, 1, 1, 4);
       b.PutCodes(8, 4, 16);
     }},
    {"q8_0", Quantizer::kMagnitude, 127, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale);
       b.PutCodes(2, 8, 1);
     }},
    {"q8_1", Quantizer::kMagnitude, 127, [](BlockPrediction& b) {
       const Interval sum = b.SumOfCodes(0, 32);
       b.PutFloat(0, b.scale);
       b.PutFloat(2, std::isfinite(sum.radius()) ? b.scale * sum : kLost);
       b.PutCodes(4, 8, 1);
     }},
    {"q8_k", Quantizer::kExtreme, 127, [](BlockPrediction& b) {
       b.PutFloat(0, b.scale, kF32);
       b.PutCodes(4, 8, 1);
       // The sums of a block of zeros are only ever multiplied by 0.
       for (int i = 0; i < 16; ++i)
         b.PutInteger(260 + 2 * i, b.scale.low == 0 ? kLost : b.SumOfCodes(16 * i, 16), 2);
     }},
    {"mxfp4", Quantizer::kExponent, 4, [](BlockPrediction& b) {
       b.PutInteger(0, {std::log2(b.scale.low) + 127, std::log2(b.scale.high) + 127}, 1);
       b.PutCodes(1, 4, 16);
     }},
};
// clang-format on

bool IsSingle(double x) { return static_cast<float>(x) == x; }

double FirstExtreme(std::span<const double> x) {
  return *std::ranges::max_element(x, {}, [](double value) { return std::abs(value); });
}

// Codes count steps of the scale, from 0 or from the minimum.
void FitSteps(const Quantizer& q, std::span<const double> x, lf_ties ties, BlockPrediction& b) {
  const bool is_range = q.fit == Quantizer::kRange, is_byte = q.steps == 127;
  const auto [least, most] = RangeOf(x);
  const double extreme = FirstExtreme(x), origin = is_range ? least : 0;
  const double span = is_range                       ? most - least
                      : q.fit == Quantizer::kExtreme ? -extreme
                                                     : std::abs(extreme);
  if (span > kSingle.max) return;
  // Codes of -127 to 127 hold the same values whichever of two opposite extremes sets the sign.
  if (q.fit == Quantizer::kExtreme && is_byte && most > 0 && least == -most) return;
  const double scale = span / q.steps, center = is_range || is_byte ? 0 : q.steps;
  const double top = center > 0 ? 2 * q.steps - 1 : q.steps;
  const int roundings = is_range ? kRangeRoundings : kQuantizerRoundings;
  // A difference in doubles may have lost a far smaller operand.
  const auto is_exact = [&](double value) {
    const double distance = value - origin;
    return IsPowerOfTwo(scale) && IsSingle(distance) && value - distance == origin &&
           distance + origin == value;
  };
  const double error = is_exact(most) ? 0 : std::abs(scale) * roundings * kSingle.roundoff;
  b.minimum = Around(origin, 0);
  if (scale != 0 && std::abs(scale) < kLeastScale) {
    b.scale = Around(0, kLeastScale);
    return;
  }
  b.scale = Around(scale, error);
  for (size_t i = 0; i < x.size(); ++i) {
    const Interval code = NearestCodes(scale != 0 ? (x[i] - origin) / scale : 0,
                                       error == 0 && is_exact(x[i]) ? 0 : roundings, center, ties);
    b.codes[i] = {std::min(code.low, top), std::min(code.high, top)};
  }
}

// Codes are floats of 4 bits.
void FitExponent(const Quantizer& q, std::span<const double> x, lf_ties ties, BlockPrediction& b) {
  const double largest = std::abs(FirstExtreme(x));
  // Just below a power of two, a logarithm in f32 already gives the next exponent.
  if (std::ilogb(largest) != std::ilogb(largest * (1 + 0x1p-16))) return;
  const double scale = std::max(std::exp2(std::logb(largest)) / q.steps, 0x1p-127);
  if (largest > 0) b.scale = Around(scale, 0);
  for (size_t i = 0; i < x.size(); ++i) {
    const double size = std::min(std::abs(x[i]) / scale, kE2m1[7]);
    const double* below = std::upper_bound(kE2m1, kE2m1 + 7, size) - 1;
    const double place = 1.0 * (below - kE2m1) + (size - below[0]) / (below[1] - below[0]);
    const Interval code = NearestIntegers(place, 0, ties);
    // A zero may lose its sign.
    b.codes[i] =
        std::signbit(x[i]) ? Interval{code.low > 0 ? 8 + code.low : 0, 8 + code.high} : code;
  }
}

}  // namespace

const Quantizer* QuantizerOf(const Format& format) {
  // A plug-in's format may have taken the name.
  if (std::ranges::count(BuiltInFormats(), &format) == 0) return nullptr;
  const Quantizer* found = std::ranges::find(kQuantizers, format.name, &Quantizer::format);
  return found != std::end(kQuantizers) ? found : nullptr;
}

Interval NearestCodes(double steps, int roundings, double offset, lf_ties ties) {
  const double sum = steps + offset;
  const bool adds_exactly = roundings == 0 && IsSingle(sum) && IsSingle(std::abs(sum) + 0.5);
  const double error = roundings * std::abs(steps) + (adds_exactly ? 0 : std::abs(sum) + 1);
  return NearestIntegers(sum, error * kSingle.roundoff, ties);
}

void AllowBlock(const Quantizer& quantizer, std::span<const double> x, const lf_contract& contract,
                std::span<Allowed> bytes) {
  BlockPrediction block(contract, bytes);
  block.count = static_cast<int>(x.size());
  if (std::ranges::all_of(x, [](double value) { return std::isfinite(value); }))
    (quantizer.fit == Quantizer::kExponent ? FitExponent : FitSteps)(quantizer, x, contract.ties,
                                                                     block);
  quantizer.lay_out(block);
  for (Allowed& byte : bytes) {
    byte.exact = static_cast<float>(byte.low);
    if (byte.high - byte.low == UINT8_MAX) byte.flags = Allowed::kUnchecked;
  }
}

}  // namespace lanefuzz::reference
