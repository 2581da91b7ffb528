// The parameters of all xnn_create_ functions come in one order, and each function has those that
// its family and type need. The same holds for xnn_setup_.
#pragma once

#include <tuple>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/library.h"
#include "kernels/adapters/xnnpack/operator.h"

namespace lanefuzz::xnnpack {

template <bool kPresent>
auto If(const auto&... arguments) {
  if constexpr (kPresent) {
    return std::tuple(arguments...);
  } else {
    return std::tuple();
  }
}

inline const lf_tensor& OrEmpty(const lf_tensor* tensor) {
  static constexpr lf_tensor kEmpty = {};
  return tensor != nullptr ? *tensor : kEmpty;
}

inline recorder::Term<int> Flags(Family family, const lf_params& params, const Geometry& geometry) {
  recorder::Term<int> flags = 0;
  // Without the flag each filter is in one piece, as a grouped convolution has them.
  if (family == Family::kDepthwise && WeightOrderOf(params) != WeightOrder::kOihw)
    flags = LF_NAMED(XNN_FLAG_DEPTHWISE_CONVOLUTION);
  if (family == Family::kHwc2Chw) flags = LF_NAMED(XNN_FLAG_INPUT_NHWC);
  if (params.transposed_weights) flags = LF_NAMED(XNN_FLAG_TRANSPOSE_WEIGHTS);
  if (geometry.same_padding) flags = flags | LF_NAMED(XNN_FLAG_TENSORFLOW_SAME_PADDING);
  // Workers would otherwise spin between cases, on cores that other fuzzers need.
  if (params.threads > 1) flags = flags | LF_NAMED(XNN_FLAG_YIELD_WORKERS);
  return flags;
}

template <Family kFamily, lf_type kType>
xnn_status CallCreate(const auto& create, const lf_call& call, const Geometry& g, Handle& handle) {
  using enum Family;
  constexpr bool kPools = kFamily == kMaxPool || kFamily == kAvgPool;
  constexpr bool kWeighted = !kPools && kFamily != kBinary && kFamily != kSoftmax;
  constexpr bool kConvolves = kWeighted && kFamily != kFullyConnected;
  constexpr bool kQuantized = IsQuantized(kType);
  const lf_params& p = *call.params;
  const lf_tensor &input = *call.input, &input2 = OrEmpty(call.input2), &output = *call.output;
  const lf_tensor& weights = OrEmpty(call.weights);
  const size_t groups = kFamily == kDepthwise ? input.shape[3] : kConvolves ? p.groups : 1;
  return std::apply(
      [&](const auto&... arguments) {
        return Call(create, arguments..., Flags(kFamily, p, g), AddressOf(handle));
      },
      std::tuple_cat(If<(kConvolves || kPools)>(g.top, g.right, g.bottom, g.left, p.kernel.height,
                                                p.kernel.width, p.stride.height, p.stride.width),
                     If<(kConvolves || kFamily == kMaxPool)>(p.dilation.height, p.dilation.width),
                     If<kConvolves>(groups),  //
                     If<(kFamily != kBinary)>(input.shape[3] / groups),
                     If<kWeighted>(output.shape[3] / groups),
                     If<(kFamily != kBinary)>(g.input_stride, g.output_stride),
                     If<(kQuantized && kFamily != kSoftmax)>(input.zero_point),  //
                     If<kQuantized>(input.scale),
                     If<(kQuantized && kFamily == kBinary)>(input2.zero_point, input2.scale),
                     If<(kWeighted && kType == LF_TYPE_QU8)>(weights.zero_point, weights.scale),
                     If<(kWeighted && kType == LF_TYPE_QS8)>(weights.scale),
                     If<(kWeighted && kType == LF_TYPE_QC8)>(weights.channel_scales),
                     If<kWeighted>(weights.data, OrEmpty(call.bias).data),
                     If<kQuantized>(output.zero_point, output.scale),
                     If<(kFamily != kSoftmax)>(p.output_min, p.output_max)));
}

template <Family kFamily>
xnn_status CallSetup(const auto& setup, const lf_call& call, const Handle& handle) {
  const lf_tensor& input = *call.input;
  const auto call_with = [&](const auto&... inputs) {
    return Call(setup, handle, inputs..., call.output->data, ThreadPool(call.params->threads));
  };
  const size_t batch = input.shape[0], height = input.shape[1], width = input.shape[2];
  if constexpr (kFamily == Family::kBinary) {
    const lf_tensor& input2 = *call.input2;
    return call_with(input.rank, LF_ARRAY(size_t, Shape(input)), input2.rank,
                     LF_ARRAY(size_t, Shape(input2)), input.data, input2.data);
  } else if constexpr (kFamily == Family::kFullyConnected || kFamily == Family::kSoftmax) {
    return call_with(batch * height * width, input.data);
  } else if constexpr (kFamily == Family::kDeconv) {
    const lf_size adjustment = call.params->adjustment;
    return call_with(batch, height, width, adjustment.height, adjustment.width, input.data);
  } else {
    return call_with(batch, height, width, input.data);
  }
}

}  // namespace lanefuzz::xnnpack
