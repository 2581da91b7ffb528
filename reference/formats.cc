#include "reference/formats.h"

#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "reference/blocks.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

template <typename Bits, auto kEncode>
void Pack(std::span<const double> values, int zero_point, std::byte* out) {
  Vectorized([=] {
#pragma clang loop vectorize_width(8)
    for (size_t i = 0; i < values.size(); ++i) {
      const Bits bits = kEncode(values[i], zero_point);
      std::memcpy(out + i * sizeof bits, &bits, sizeof bits);
    }
  });
}

template <typename Bits, auto kDecode>
void Unpack(const std::byte* in, std::span<double> values) {
  Vectorized([=] {
    for (size_t i = 0; i < values.size(); ++i) {
      Bits bits;
      std::memcpy(&bits, in + i * sizeof bits, sizeof bits);
      values[i] = kDecode(bits);
    }
  });
}

template <typename T>
constexpr T Same(T x) {
  return x;
}

// A float that f32 holds exactly, with its conversions from and to f32.
template <typename Bits, Bits kNarrow(float), float kWiden(Bits)>
constexpr Format Float(std::string_view name, lf_element element, const Precision& precision,
                       std::string_view numpy, std::string_view c_type) {
  return {.name = name,
          .element = element,
          .bytes = sizeof(Bits),
          .precision = &precision,
          .lowest = -precision.max,
          .highest = precision.max,
          .numpy = numpy,
          .c_type = c_type,
          .pack = Pack<Bits, [](double v, int) { return kNarrow(static_cast<float>(v)); }>,
          .unpack = Unpack<Bits, kWiden>};
}

template <typename T>
constexpr Format Integer(std::string_view name, lf_element element, Format::Scales scales,
                         std::string_view numpy, std::string_view c_type) {
  return {.name = name,
          .element = element,
          .bytes = sizeof(T),
          .scales = scales,
          .lowest = std::numeric_limits<T>::min(),
          .highest = std::numeric_limits<T>::max(),
          .numpy = numpy,
          .c_type = c_type,
          .pack = Pack<T, [](double v, int zero) -> T { return static_cast<int>(v) + zero; }>,
          .unpack = Unpack<T, Same<T>>};
}

constexpr Format Blocks(std::string_view name, int64_t block, size_t bytes,
                        decltype(Format::block_scales) scales, decltype(Format::decode) decode,
                        bool Format::* trait = nullptr) {
  Format format = {.name = name,
                   .bytes = bytes,
                   .block = block,
                   .scales = Format::kInBlocks,
                   .block_scales = scales,
                   .decode = decode};
  if (trait != nullptr) format.*trait = true;
  return format;
}

// The upper half of an f32.
constexpr Precision kBrain = {0x1p-8 + 0x1p-22, 0x1p-133, 0x1p-126, 0x1.fep127, 0x1p8};

uint16_t NarrowToBf16(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  return (std::isnan(x) ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

float WidenBf16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

// The exponent of an f32.
uint8_t NarrowToE8m0(float x) { return std::bit_cast<uint32_t>(x) >> 23; }
float WidenE8m0(uint8_t bits) { return bits == 255 ? NAN : std::ldexp(1.0F, bits - 127); }

}  // namespace

// clang-format off
constexpr Format
    kF32 = Float<float, Same<float>, Same<float>>("f32", LF_F32, kSingle, "f4", "float"),
    kF16 = Float<uint16_t, fp16_ieee_from_fp32_value, fp16_ieee_to_fp32_value>(
        "f16", LF_F16, kHalf, "f2", "uint16_t"),
    kBf16 = Float<uint16_t, NarrowToBf16, WidenBf16>("bf16", LF_BF16, kBrain, "u2", "uint16_t"),
    kU8 = Integer<uint8_t>("u8", LF_U8, Format::kUnscaled, "u1", "uint8_t"),
    kS8 = Integer<int8_t>("s8", LF_S8, Format::kUnscaled, "i1", "int8_t"),
    kS32 = Integer<int32_t>("s32", LF_S32, Format::kUnscaled, "i4", "int32_t"),
    kQu8 = Integer<uint8_t>("qu8", LF_U8, Format::kPerTensor, "u1", "uint8_t"),
    kQs8 = Integer<int8_t>("qs8", LF_S8, Format::kPerTensor, "i1", "int8_t"),
    kQc8 = Integer<int8_t>("qc8", LF_S8, Format::kPerChannel, "i1", "int8_t"),
    kQ4_0 = Blocks("q4_0", 32, 18, {{{&kF16, 0}}}, DecodeQ4_0),
    kQ8_0 = Blocks("q8_0", 32, 34, {{{&kF16, 0}}}, DecodeQ8_0),
    kQ4_1 = Blocks("q4_1", 32, 20, {{{&kF16, 0}, {&kF16, 2}}}, DecodeQ4_1, &Format::adds_minimum),
    kQ5_0 = Blocks("q5_0", 32, 22, {{{&kF16, 0}}}, DecodeQ5_0),
    kQ5_1 = Blocks("q5_1", 32, 24, {{{&kF16, 0}, {&kF16, 2}}}, DecodeQ5_1, &Format::adds_minimum),
    kQ8_1 = Blocks("q8_1", 32, 36, {{{&kF16, 0}, {&kF16, 2}}}, DecodeQ8_1, &Format::holds_sums),
    kQ2K = Blocks("q2_k", 256, 84, {{{&kF16, 80}, {&kF16, 82}}}, DecodeQ2K),
    kQ3K = Blocks("q3_k", 256, 110, {{{&kF16, 108}}}, DecodeQ3K),
    kQ4K = Blocks("q4_k", 256, 144, {{{&kF16, 0}, {&kF16, 2}}}, DecodeQ4K),
    kQ5K = Blocks("q5_k", 256, 176, {{{&kF16, 0}, {&kF16, 2}}}, DecodeQ5K),
    kQ6K = Blocks("q6_k", 256, 210, {{{&kF16, 208}}}, DecodeQ6K),
    kQ8K = Blocks("q8_k", 256, 292, {{{&kF32, 0}}}, DecodeQ8K, &Format::holds_sums),
    kIq4Nl = Blocks("iq4_nl", 32, 18, {{{&kF16, 0}}}, DecodeIq4Nl),
    kE8m0 = Float<uint8_t, NarrowToE8m0, WidenE8m0>("e8m0", LF_OTHER, kSingle, "u1", "uint8_t"),
    kMxfp4 = Blocks("mxfp4", 32, 17, {{{&kE8m0, 0}}}, DecodeMxfp4),
    kQd8 = Integer<int8_t>("qd8", LF_S8, Format::kUnscaled, "i1", "int8_t"),
    kQc4 = Blocks("qc4", 2, 1, {}, DecodeNibblePair),
    kQb4 = Blocks("qb4", 2, 1, {}, DecodeNibblePair);
// clang-format on

std::span<const Format* const> BuiltInFormats() {
  static constexpr const Format* kAll[] = {&kF32,   &kF16,   &kU8,   &kS8,   &kS32,  &kQu8,  &kQs8,
                                           &kQc8,   &kQ4_0,  &kQ8_0, &kBf16, &kQ4_1, &kQ5_0, &kQ5_1,
                                           &kQ8_1,  &kQ2K,   &kQ3K,  &kQ4K,  &kQ5K,  &kQ6K,  &kQ8K,
                                           &kIq4Nl, &kMxfp4, &kQd8,  &kQc4,  &kQb4};
  return kAll;
}

double Format::Nearest(double value) const {
  // Adding 0.0 turns -0 into 0.
  if (!is_float())
    return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), lowest, highest) + 0.0;
  std::byte bits[sizeof(float)];
  pack({&value, 1}, 0, bits);
  unpack(bits, {&value, 1});
  return value;
}

}  // namespace lanefuzz::reference
