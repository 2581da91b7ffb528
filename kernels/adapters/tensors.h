// Questions that every adapter asks about the structs of the ABI.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

// The value of a field of the case, and whether that of a choice is this one.
inline float Real(const lf_call& call, const char* field) {
  return static_cast<float>(lf_value(&call, field));
}
inline bool Is(const lf_call& call, const char* field, std::string_view choice) {
  return lf_find_field(call.params, field)->choice == choice;
}

// Of `reduce`, in order. An axis of extent 1 counts only if nothing else is reduced.
inline std::vector<size_t> ReducedAxes(const lf_call& call) {
  std::vector<size_t> axes, ones;
  for (size_t axis = 0; axis < call.input->rank; ++axis) {
    if (call.output->shape[axis] == 1) (call.input->shape[axis] != 1 ? axes : ones).push_back(axis);
  }
  return axes.empty() ? std::vector{ones.back()} : axes;
}

// FORMAT-OP-LIBRARY[-SUFFIX]-ISA
inline std::string KernelName(std::string format, std::string_view op, std::string_view library,
                              std::string_view suffix, std::string_view isa) {
  for (const std::string_view part : {op, library, suffix, isa}) {
    if (!part.empty()) format.append("-").append(part);
  }
  return format;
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
