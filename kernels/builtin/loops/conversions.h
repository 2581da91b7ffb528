// Rows of f16 and bf16, to f32 and back.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_CONVERSIONS_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_CONVERSIONS_H_

#include "kernels/builtin/loops/basics.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::builtin {
namespace {

template <typename Floats, typename From, typename To>
void ConvertRow(size_t count, const From* from, To* to) {
  ForEachVector<Floats::kLanes>(count, [=](size_t i, size_t n) LF_LAMBDA {
    Floats::Store(to + i, Floats::Load(from + i, n), n);
  });
}

template <typename Floats, typename T>
constexpr drivers::Conversions kConversions = {[](size_t count, const void* from, float* to) {
                                                 ConvertRow<Floats>(count, At<T>(from, 0), to);
                                               },
                                               [](size_t count, const float* from, void* to) {
                                                 ConvertRow<Floats>(count, from, At<T>(to, 0));
                                               }};

template <typename Floats>
constexpr drivers::Conversions kConversions<Floats, float> = {};

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_CONVERSIONS_H_
