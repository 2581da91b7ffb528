// Questions that every adapter asks about the structs of the ABI.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

inline const char* TypeName(lf_type type) {
  constexpr const char* kNames[] = {"f32", "f16", "qu8", "qs8", "qc8", "u8", "s8", "bf16"};
  return kNames[type];
}

constexpr bool IsQuantized(lf_type type) {
  return type == LF_TYPE_QU8 || type == LF_TYPE_QS8 || type == LF_TYPE_QC8;
}

inline bool IsEightBit(const lf_tensor& tensor) {
  return tensor.element == LF_U8 || tensor.element == LF_S8;
}

inline size_t ElementBytes(const lf_tensor& tensor) {
  constexpr size_t kBytes[] = {4, 2, 1, 1, 4, 2};
  return kBytes[tensor.element];
}

inline std::span<const size_t> Shape(const lf_tensor& tensor) {
  return {tensor.shape, tensor.rank};
}

// The stride of an axis of extent 1 is never used, and matches anything.
inline bool HasStrides(const lf_tensor& tensor, const std::array<size_t, LF_MAX_RANK>& strides) {
  for (size_t axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.shape[axis] > 1 && tensor.stride[axis] != strides[axis]) return false;
  }
  return true;
}

// Row-major, without gaps.
inline bool IsDense(const lf_tensor& tensor) {
  std::array<size_t, LF_MAX_RANK> strides{};
  size_t bytes = ElementBytes(tensor);
  for (size_t axis = tensor.rank; axis-- > 0; bytes *= tensor.shape[axis]) strides[axis] = bytes;
  return HasStrides(tensor, strides);
}

// Of an operator that has the field. An order that is the default one anyway counts as that.
enum class WeightOrder { kDefault, kOihw, kHwio };
inline WeightOrder WeightOrderOf(const lf_params& params) {
  return static_cast<WeightOrder>(lf_find_field(&params, "weight_layout")->value[0]);
}

inline bool HasPadding(const lf_params& params) {
  const lf_sides& pad = params.padding;
  return (pad.top | pad.right | pad.bottom | pad.left) != 0;
}

inline bool HasClamp(const lf_call& call) {
  const float low = call.params->output_min, high = call.params->output_max;
  if (call.output->element == LF_U8) return low > 0 || high < 255;
  if (call.output->element == LF_S8) return low > -128 || high < 127;
  return low > -INFINITY || high < INFINITY;
}

}  // namespace lanefuzz
