// The parameters of the classic operators' functions come in one order, and each function has those
// that its family, its type and its version need.
#pragma once

#include <tuple>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/operator.h"

namespace lanefuzz::xnnpack {

enum class Family {
  kFullyConnected,
  kConv,
  kDepthwise,
  kHwc2Chw,
  kDeconv,
  kMaxPool,
  kAvgPool,
  kBinary,
  kSoftmax,
};

// What `create` is told of the geometry, and no set-up can change.
struct Geometry {
  size_t input_stride = 0, output_stride = 0;
  bool same_padding = false;  // XNNPACK works the padding out, for each set-up
  int32_t top = 0, right = 0, bottom = 0, left = 0;

  bool operator==(const Geometry&) const = default;
};

inline recorder::Term<int> Flags(Family family, const lf_params& params, const Geometry& geometry) {
  recorder::Term<int> flags = YieldFlag(params);
  // Without the flag each filter is in one piece, as a grouped convolution has them.
  if (family == Family::kDepthwise && WeightOrderOf(params) != WeightOrder::kOihw)
    flags = flags | LF_NAMED(XNN_FLAG_DEPTHWISE_CONVOLUTION);
  if (family == Family::kHwc2Chw) flags = flags | LF_NAMED(XNN_FLAG_INPUT_NHWC);
  if (params.transposed_weights) flags = flags | LF_NAMED(XNN_FLAG_TRANSPOSE_WEIGHTS);
  if (geometry.same_padding) flags = flags | LF_NAMED(XNN_FLAG_TENSORFLOW_SAME_PADDING);
  return flags;
}

template <Family kFamily, lf_type kType>
void CallCreate(const auto& create, Operator& op, const lf_call& call, const Geometry& g) {
  using enum Family;
  constexpr bool kPools = kFamily == kMaxPool || kFamily == kAvgPool;
  constexpr bool kWeighted = !kPools && kFamily != kBinary && kFamily != kSoftmax;
  constexpr bool kConvolves = kWeighted && kFamily != kFullyConnected;
  constexpr bool kHasChannels = kWeighted || (!kIsCurrent && kFamily != kBinary);
  constexpr bool kQuantized = IsQuantized(kType);
  const lf_params& p = *call.params;
  const lf_tensor &input = *call.input, &input2 = OrEmpty(call.input2), &output = *call.output;
  const lf_tensor& weights = OrEmpty(call.weights);
  const size_t groups = kFamily == kDepthwise ? input.shape[3] : kConvolves ? p.groups : 1;
  std::apply(
      [&](const auto&... arguments) { op.Create(create, arguments..., Flags(kFamily, p, g)); },
      std::tuple_cat(If<(kConvolves || kPools)>(g.top, g.right, g.bottom, g.left, p.kernel.height,
                                                p.kernel.width, p.stride.height, p.stride.width),
                     If<(kConvolves || kFamily == kMaxPool)>(p.dilation.height, p.dilation.width),
                     If<kConvolves>(groups),  //
                     If<kHasChannels>(input.shape[3] / groups),
                     If<kWeighted>(output.shape[3] / groups),
                     If<kHasChannels>(g.input_stride, g.output_stride),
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

// What a set-up says of its shapes: to `setup` in 2022, and to `reshape` since.
template <Family kFamily>
auto ShapeArguments(const lf_call& call, const Geometry& g) {
  using enum Family;
  const lf_tensor& input = *call.input;
  const size_t batch = input.shape[0], height = input.shape[1], width = input.shape[2];
  const auto channels = If<kIsCurrent>(input.shape[3], g.input_stride, g.output_stride);
  if constexpr (kFamily == kBinary) {
    return std::tuple(input.rank, LF_ARRAY(size_t, Shape(input)), call.input2->rank,
                      LF_ARRAY(size_t, Shape(*call.input2)));
  } else if constexpr (kFamily == kFullyConnected) {
    return std::tuple(batch * height * width);
  } else if constexpr (kFamily == kSoftmax) {
    return std::tuple_cat(channels, std::tuple(batch * height * width));
  } else if constexpr (kFamily == kMaxPool || kFamily == kAvgPool) {
    return std::tuple_cat(std::tuple(batch, height, width), channels);
  } else {
    const lf_size adjustment = call.params->adjustment;
    return std::tuple_cat(std::tuple(batch, height, width),
                          If < kFamily == kDeconv > (adjustment.height, adjustment.width));
  }
}

// `reshape` is null in 2022.
template <Family kFamily, typename Setup>
void CallRun([[maybe_unused]] const auto& reshape, const Setup& setup, Operator& op,
             const lf_call& call, const Geometry& g) {
  const auto run = [&](const auto&... arguments) { op.SetUpAndRun(setup, call, arguments...); };
  const auto shapes = ShapeArguments<kFamily>(call, g);
  const auto data = std::tuple_cat(std::tuple(call.input->data),
                                   If < kFamily == Family::kBinary > (OrEmpty(call.input2).data),
                                   std::tuple(call.output->data));
  if constexpr (!kIsCurrent) {
    std::apply(run, std::tuple_cat(shapes, data, std::tuple(ThreadPool(call.params->threads))));
  } else {
    const size_t bytes = std::apply(
        [&](const auto&... shape) { return op.Reshape(reshape, call, shape...); }, shapes);
    if constexpr (kArity<Setup> == 4) {
      std::apply(run, std::tuple_cat(std::tuple(Workspace(bytes)), data));
    } else {
      std::apply(run, data);
    }
  }
}

}  // namespace lanefuzz::xnnpack
