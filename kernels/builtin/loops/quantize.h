// The rows of `convert`: each format to f32, and back where it has a defined rounding. Ties go to
// even.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_QUANTIZE_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_QUANTIZE_H_

#include "kernels/builtin/loops/blocks.h"
#include "kernels/builtin/loops/conversions.h"
#include "kernels/builtin/loops/scores.h"
#include "kernels/drivers/low_bit.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa>
class RowFormats {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Codes = typename Isa::Codes;
  using Steps = drivers::Steps;

  struct Limits {
    int32_t lowest, highest;
  };

  template <auto kCombine>
  static float Extreme(size_t count, const float* x, float start) {
    return Reduce<Isa, kCombine>(
        count, start, [=](size_t i, size_t n) LF_LAMBDA { return Floats::Load(x + i, n); });
  }

  static float Magnitude(const float* block) {
    return Reduce<Isa, Floats::Max>(32, 0, [=](size_t i, size_t n) LF_LAMBDA {
      const auto v = Floats::Load(block + i, n);
      return Floats::Max(v, Floats::Scale(v, Floats::Splat(-1)));
    });
  }

  // Clamping comes before the conversion to integers, which large values would overflow.
  template <typename Code>
  static void Encode(size_t count, const float* x, float origin, Steps steps, Limits limits,
                     Code* codes) {
    const auto reciprocal = Floats::Splat(steps.scale != 0 ? 1 / steps.scale : 0);
    const auto min = Floats::Splat(static_cast<float>(limits.lowest - steps.zero_point));
    const auto max = Floats::Splat(static_cast<float>(limits.highest - steps.zero_point));
    ForEachVector<Floats::kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
      const auto distance = Floats::Add(Floats::Load(x + i, n), Floats::Splat(-origin));
      const auto clamped = Floats::Min(Floats::Max(Floats::Scale(distance, reciprocal), min), max);
      Ints::Store(codes + i, Ints::Add(Ints::Round(clamped), Ints::Splat(steps.zero_point)), n);
    });
  }

  template <typename Code>
  static void Decode(size_t count, const Code* codes, Steps steps, float origin, float* y) {
    ForEachVector<Floats::kLanes>(count, [&](size_t i, size_t n) LF_LAMBDA {
      const auto centered = Ints::Add(Ints::Load(codes + i, n), Ints::Splat(-steps.zero_point));
      const auto scaled = Ints::Scale(centered, Floats::Splat(steps.scale));
      Floats::Store(y + i, Floats::Add(scaled, Floats::Splat(origin)), n);
    });
  }

  static void EncodeNibbles(const float* x, float origin, Steps steps, uint8_t* nibbles) {
    uint8_t codes[32];
    Encode(32, x, origin, steps, {0, 15}, codes);
    for (size_t i = 0; i < 16; ++i)
      nibbles[i] = static_cast<uint8_t>(codes[i] | codes[i + 16] << 4);
  }

  static void DecodeNibbles(typename Codes::Block block, float scale, float origin, float* y) {
    uint8_t codes[32];
    Codes::Store(codes, block);
    Decode(32, codes, {scale, 0}, origin, y);
  }

  // The 255 steps span the row and 0.
  static Steps FitRow(size_t count, const float* x) {
    const float min = Extreme<Floats::Min>(count, x, 0), max = Extreme<Floats::Max>(count, x, 0);
    const float scale = max > min ? (max - min) / 255 : 1;
    const float below_zero = -min / scale;
    return {scale,
            static_cast<int32_t>(__builtin_rintf(below_zero < 255 ? below_zero : 255)) - 128};
  }

  static void ToQ4_0(size_t count, const float* x, Steps /*steps*/, void* to) {
    for (auto* block = At<BlockQ4_0>(to, 0); count > 0; count -= 32, x += 32, ++block) {
      const float magnitude = Magnitude(x);
      size_t first = 0;
      while (first < 31 && __builtin_fabsf(x[first]) != magnitude) ++first;
      const float scale = x[first] / -8;
      block->scale = ToHalf<Isa>(scale);
      EncodeNibbles(x, 0, {scale, 8}, block->nibbles);
    }
  }

  static void ToQ4_1(size_t count, const float* x, Steps /*steps*/, void* to) {
    for (auto* block = At<BlockQ4_1>(to, 0); count > 0; count -= 32, x += 32, ++block) {
      const float min = Extreme<Floats::Min>(32, x, kInfinity);
      const float scale = (Extreme<Floats::Max>(32, x, -kInfinity) - min) / 15;
      block->scale = ToHalf<Isa>(scale);
      block->minimum = ToHalf<Isa>(min);
      EncodeNibbles(x, min, {scale, 0}, block->nibbles);
    }
  }

  static void FromQ4_1(size_t count, const void* from, Steps /*steps*/, float* y) {
    for (auto* block = At<BlockQ4_1>(from, 0); count > 0; count -= 32, y += 32, ++block) {
      DecodeNibbles(Codes::Halves(block->nibbles), FromHalf<Isa>(block->scale),
                    FromHalf<Isa>(block->minimum), y);
    }
  }

  static void FromQ4K(size_t count, const void* from, Steps /*steps*/, float* y) {
    for (auto* block = At<BlockQ4K>(from, 0); count > 0; count -= 256, ++block) {
      const PartMultipliers m = MultipliersOf(*block);
      const float scale = FromHalf<Isa>(block->scale), minimum = FromHalf<Isa>(block->minimum);
      for (size_t part = 0; part < 8; ++part, y += 32) {
        const auto bytes = Codes::Load(block->nibbles + part / 2 * 32);
        DecodeNibbles(part % 2 == 0 ? Codes::Low(bytes) : Codes::High(bytes),
                      scale * m.of_scale[part], -minimum * m.of_minimum[part], y);
      }
    }
  }

  template <Widen kWiden>
  static void Unscaled(size_t count, const void* from, Steps /*steps*/, float* y) {
    kWiden(from, count, y);
  }

  template <typename T>
  static void ToFloats(size_t count, const float* x, Steps /*steps*/, void* to) {
    ConvertRow<Floats>(count, x, At<T>(to, 0));
  }

  template <typename Code>
  static void FromBytes(size_t count, const void* from, Steps steps, float* y) {
    Decode(count, At<Code>(from, 0), steps, 0, y);
  }

  template <typename Code, int32_t kLowest>
  static void ToBytes(size_t count, const float* x, Steps steps, void* to) {
    Encode(count, x, 0, steps, {kLowest, kLowest + 255}, At<Code>(to, 0));
  }

  static void ToQ8_0(size_t count, const float* x, Steps /*steps*/, void* to) {
    QuantizeQ8_0(x, to, static_cast<int64_t>(count));
  }

  // clang-format off
  static constexpr drivers::RowFormat
      kF32 = {"auto"},
      kCopy = {"auto", nullptr, ToFloats<float>},
      kF16 = {"f16", Unscaled<WidenFloats<Isa, Half>>, ToFloats<Half>},
      kBf16 = {"bf16", Unscaled<WidenFloats<Isa, Bfloat>>, ToFloats<Bfloat>},
      kQs8 = {"qs8", FromBytes<int8_t>, ToBytes<int8_t, -128>},
      kQu8 = {"qu8", FromBytes<uint8_t>, ToBytes<uint8_t, 0>},
      kQd8 = {"qd8", kQs8.widen, kQs8.narrow, FitRow},
      kQ8_0 = {"q8_0", Unscaled<WidenBlocks<Isa, 8>>, ToQ8_0, nullptr, true},
      kQ4_0 = {"q4_0", Unscaled<WidenBlocks<Isa, 4>>, ToQ4_0, nullptr, true},
      kQ4_1 = {"q4_1", FromQ4_1, ToQ4_1, nullptr, true},
      kQ4K = {"q4_k", FromQ4K, nullptr, nullptr, true};
  // clang-format on

 public:
  static void QuantizeQ8_0(const float* x, void* to, int64_t count) {
    for (auto* block = At<BlockQ8_0>(to, 0); count > 0; count -= 32, x += 32, ++block) {
      const float scale = Magnitude(x) / 127;
      block->scale = ToHalf<Isa>(scale);
      Encode(32, x, 0, {scale, 0}, {-127, 127}, block->codes);
    }
  }

  static constexpr drivers::Conversion kPairs[] = {
      {&kF32, &kCopy}, {&kF32, &kF16},  {&kF32, &kBf16}, {&kF32, &kQs8},  {&kF32, &kQu8},
      {&kF32, &kQd8},  {&kF32, &kQ8_0}, {&kF32, &kQ4_0}, {&kF32, &kQ4_1}, {&kF16, &kF32},
      {&kBf16, &kF32}, {&kQs8, &kF32},  {&kQu8, &kF32},  {&kQd8, &kF32},  {&kQ8_0, &kF32},
      {&kQ4_0, &kF32}, {&kQ4_1, &kF32}, {&kQ4K, &kF32},  {&kF16, &kQs8},  {&kQs8, &kQu8}};
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_QUANTIZE_H_
