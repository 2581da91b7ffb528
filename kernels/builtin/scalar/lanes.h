// Portable C++: vectors of one lane.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALAR_LANES_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALAR_LANES_H_

#include <fp16.h>

#include <cmath>

#include "kernels/builtin/loops/basics.h"

namespace lanefuzz::builtin {
namespace {

struct Scalar {
  template <typename T>
  struct OneLane {
    using Lane = T;
    using Vector = T;
    static constexpr size_t kLanes = 1;
    static constexpr size_t kGroup = 1;

    static T Splat(T lane) { return lane; }
    static T Factor(T lane) { return lane; }
    static T Min(T a, T b) { return a < b ? a : b; }
    static T Max(T a, T b) { return a > b ? a : b; }

    template <typename Element>
    static T Load(const Element* from, size_t /*n*/) {
      return *from;
    }
    static T Load(const Half* from, size_t /*n*/) { return fp16_ieee_to_fp32_value(*from); }
    static T Load(const Bfloat* from, size_t /*n*/) {
      return __builtin_bit_cast(float, static_cast<uint32_t>(*from) << 16);
    }

    template <typename Element>
    static T LoadGroups(const Element* from, size_t n) {
      return Load(from, n);
    }

    template <typename Element>
    static void Store(Element* to, T v, size_t /*n*/) {
      *to = static_cast<Element>(v);
    }
    static void Store(Half* to, T v, size_t /*n*/) { *to = fp16_ieee_from_fp32_value(v); }
    // Ties go to even. The carry could make an infinity or a zero of a NaN.
    static void Store(Bfloat* to, T v, size_t /*n*/) {
      const auto bits = __builtin_bit_cast(uint32_t, v);
      const uint32_t rounded = bits + 0x7FFF + (bits >> 16 & 1);
      *to = static_cast<Bfloat>(__builtin_isnan(v) ? 0x7FC0 : rounded >> 16);
    }
  };

  template <typename T>
  using Bytes = OneLane<T>;

  struct Floats : OneLane<float> {
    static float Add(float a, float b) { return a + b; }
    static float Scale(float v, float multiplier) { return v * multiplier; }
    static float Fill(float v, size_t /*n*/, float /*lane*/) { return v; }
    static float MulAdd(float a, float b, float sum) { return sum + a * b; }
  };

  struct Ints : OneLane<int32_t> {
    // Wraps, as vector instructions do: only the whole sum is sure to fit.
    static int32_t Add(int32_t a, int32_t b) {
      return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
    }
    static int32_t MulAdd(int32_t a, int32_t b, int32_t sum) { return Add(sum, a * b); }
    static int32_t SubtractFromGroups(int32_t v, int32_t zero_point) { return v - zero_point; }

    static float Scale(int32_t v, float multiplier) { return static_cast<float>(v) * multiplier; }
    static int32_t Round(float v) { return static_cast<int32_t>(lrintf(v)); }

    static int32_t ShiftLeft(int32_t v, int bits) { return v << bits; }

    // Ties go up. The multiplier is not negative, so nothing saturates.
    static int32_t MulQ31(int32_t v, int32_t multiplier) {
      return static_cast<int32_t>((int64_t{v} * multiplier + (1 << 30)) >> 31);
    }

    // Ties go away from zero.
    static int32_t RoundingShiftRight(int32_t v, int bits) {
      const auto mask = static_cast<int32_t>((uint32_t{1} << bits) - 1);
      return (v >> bits) + ((v & mask) > (mask >> 1) + (v < 0));
    }
  };
};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALAR_LANES_H_
