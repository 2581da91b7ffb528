#include "testers/tensor/element.h"

#include <fp16.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "reference/vectorized.h"

namespace lanefuzz {
namespace {

struct Extremes {
  double lowest, highest;
};

// In the order of lf_element.
constexpr Extremes kExtremes[] = {
    {-FLT_MAX, FLT_MAX}, {-65504, 65504}, {0, 255}, {-128, 127}, {INT32_MIN, INT32_MAX}};

template <typename Convert>
void Store(std::span<const double> values, std::byte* out, Convert convert) {
  reference::Vectorized([=] {
#pragma clang loop vectorize_width(8)
    for (size_t i = 0; i < values.size(); ++i) {
      const auto element = convert(values[i]);
      std::memcpy(out + i * sizeof element, &element, sizeof element);
    }
  });
}

template <typename T, typename Convert>
void Load(const std::byte* in, std::span<float> values, Convert convert) {
  reference::Vectorized([=] {
    for (size_t i = 0; i < values.size(); ++i) {
      T element;
      std::memcpy(&element, in + i * sizeof element, sizeof element);
      values[i] = convert(element);
    }
  });
}

}  // namespace

double Lowest(lf_element element) { return kExtremes[element].lowest; }
double Highest(lf_element element) { return kExtremes[element].highest; }

double Nearest(lf_element element, double value) {
  if (element == LF_F32) return static_cast<float>(value);
  if (element == LF_F16) return fp16_ieee_to_fp32_value(fp16_ieee_from_fp32_value(value));
  if (std::isnan(value)) return 0;
  // Adding 0.0 turns -0 into 0.
  return std::clamp(std::nearbyint(value), Lowest(element), Highest(element)) + 0.0;
}

void Pack(lf_element element, std::span<const double> values, int zero_point, std::byte* out) {
  switch (element) {
    case LF_F32:
      return Store(values, out, [](double v) { return static_cast<float>(v); });
    case LF_F16:
      return Store(values, out, [](double v) { return fp16_ieee_from_fp32_value(v); });
    case LF_U8:
    case LF_S8:
      return Store(values, out,
                   [=](double v) -> uint8_t { return static_cast<int>(v) + zero_point; });
    case LF_S32:
      return Store(values, out, [](double v) { return static_cast<int32_t>(v); });
  }
}

void Unpack(lf_element element, const std::byte* in, std::span<float> values) {
  const auto widen = [](auto v) { return static_cast<float>(v); };
  if (element == LF_F32) Load<float>(in, values, widen);
  if (element == LF_F16)
    Load<uint16_t>(in, values, [](uint16_t v) { return fp16_ieee_to_fp32_value(v); });
  if (element == LF_U8) Load<uint8_t>(in, values, widen);
  if (element == LF_S8) Load<int8_t>(in, values, widen);
}

}  // namespace lanefuzz
