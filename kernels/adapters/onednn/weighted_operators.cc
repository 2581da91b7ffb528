// Convolutions and matrix products.
#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::onednn {
namespace {

// How oneDNN is to see the host's dense weights.
struct WeightFormat {
  Dims dims;
  Tag tag;
  int output_channel_mask;  // the axes that together count output channels
};

// oneDNN's 8-bit weights are signed and symmetric, so its reorder takes the zero point off.
Buffer Weights(Translation& t, const WeightFormat& format) {
  const lf_tensor& weights = *t.call.weights;
  Buffer given = {t.scope.Tagged(format.dims, DataType(weights), format.tag), weights.data};
  if (weights.element != LF_U8) return given;
  const std::span stored(static_cast<const uint8_t*>(weights.data),
                         dnnl_memory_desc_get_size(given.desc.value));
  const auto [least, greatest] = std::minmax_element(stored.begin(), stored.end());
  if (*least - weights.zero_point < kLeastWeight ||
      *greatest - weights.zero_point > kGreatestWeight) {
    throw Declined{"a weight is too far from its zero point for oneDNN"};
  }
  const Desc symmetric = t.scope.Tagged(format.dims, LF_NAMED(dnnl_s8), format.tag);
  return t.Convert("signed weights", given, symmetric, {}, weights.zero_point);
}

std::span<const float> WeightScales(const lf_call& call) {
  if (call.params->type != LF_TYPE_QC8) return {&call.weights->scale, 1};
  return {call.weights->channel_scales, call.output->shape[3]};
}

// The real value of one step of the sum, for each weight scale, in units of `unit`.
std::vector<float> SumScales(const lf_call& call, float unit) {
  std::vector<float> scales;
  for (const float scale : WeightScales(call)) scales.push_back(call.input->scale * scale / unit);
  return scales;
}

void CheckBias(const lf_call& call) {
  const std::vector<float> multipliers = SumScales(call, call.output->scale);
  const auto* bias = static_cast<const int32_t*>(call.bias->data);
  for (size_t channel = 0; channel < call.bias->shape[0]; ++channel) {
    const double size = std::abs(static_cast<double>(bias[channel]));
    const bool exact = !kVersion3 && size <= 0x1p23;
    if (!exact && size * multipliers[channel % multipliers.size()] > kLargestInexactBias) {
      throw Declined{"oneDNN adds the bias in f32, which cannot hold this one"};
    }
  }
}

// A matmul's bias is a row of a matrix.
Buffer Bias(Translation& t, bool as_row) {
  if (t.call.bias == nullptr) return {};
  const auto channels = static_cast<dnnl_dim_t>(t.call.bias->shape[0]);
  Type type = DataType(*t.call.bias);
  Buffer bias = t.Tensor(*t.call.bias);
  if (IsQuantized(t.params.type)) {
    CheckBias(t.call);
    if (kVersion3) {
      type = LF_NAMED(dnnl_f32);
      const Desc real = t.scope.Tagged({channels}, type, LF_NAMED(dnnl_a));
      bias = t.Convert("scaled bias", bias, real, SumScales(t.call, 1));
    }
  }
  if (as_row) bias.desc = t.scope.Tagged({1, channels}, type, LF_NAMED(dnnl_ab));
  return bias;
}

// Post-ops come before the output's zero point, and in version 3 before its scale too.
void SetAttributes(Translation& t, const WeightFormat& format) {
  if (!IsQuantized(t.params.type)) return t.AppendClamp();
  const lf_tensor &input = *t.call.input, &output = *t.call.output;
  const bool per_channel = t.params.type == LF_TYPE_QC8;
  if (kVersion3) {
    t.primitive.SetScale(LF_NAMED(DNNL_ARG_SRC), input.scale);
    t.primitive.SetScales(LF_NAMED(DNNL_ARG_WEIGHTS), per_channel ? format.output_channel_mask : 0,
                          WeightScales(t.call));
    t.primitive.SetScale(LF_NAMED(DNNL_ARG_DST), output.scale);
  } else {
    t.primitive.SetScales(LF_NAMED(DNNL_ARG_DST), per_channel ? 1 << 1 : 0,
                          SumScales(t.call, output.scale));
  }
  t.primitive.SetZeroPoint(LF_NAMED(DNNL_ARG_SRC), input.zero_point);
  t.primitive.SetZeroPoint(LF_NAMED(DNNL_ARG_DST), output.zero_point);
  t.AppendClamp(output.zero_point, kVersion3 ? output.scale : 1);
}

void BindWeights(Translation& t, const Buffer& weights, const Buffer& bias) {
  t.BindInput(LF_NAMED(DNNL_ARG_WEIGHTS), LF_NAMED(dnnl_query_weights_md), weights);
  if (bias.desc.value != nullptr) t.primitive.Bind(LF_NAMED(DNNL_ARG_BIAS), bias);
}

// The optimized convolutions each want their own layout of weights, so the library chooses it. For
// blocked output it chooses the input's as well, which stays plain where there are few channels.
void Convolve(Translation& t, auto describer, Algorithm algorithm, const WeightFormat& format) {
  const lf_params& p = t.params;
  const Buffer input = t.Image(*t.call.input), output = t.Image(*t.call.output);
  const Buffer weights = Weights(t, format), bias = Bias(t, false);
  SetAttributes(t, format);
  const Tag any = LF_NAMED(dnnl_format_tag_any);
  const Type weight_type = IsQuantized(p.type) ? LF_NAMED(dnnl_s8) : DataType(*t.call.weights);
  const Dims stride = {p.stride.height, p.stride.width};
  const Dims gaps = {p.dilation.height - 1, p.dilation.width - 1};
  const Dims before = {p.padding.top, p.padding.left};
  const Dims after = {p.padding.bottom - p.adjustment.height, p.padding.right - p.adjustment.width};
  t.Describe(describer, LF_NAMED(dnnl_forward_inference), algorithm,
             t.blocked ? t.scope.Tagged(ImageDims(*t.call.input), DataType(*t.call.input), any)
                       : input.desc,
             t.scope.Tagged(format.dims, weight_type, any), bias.desc,
             t.Working(*t.call.output, output), DimsArray(stride), DimsArray(gaps),
             DimsArray(before), DimsArray(after));
  BindWeights(t, weights, bias);
  t.Execute(input, output);
}

WeightFormat GroupedFormat(const Translation& t) {
  const Dims dims = ImageDims(*t.call.weights);
  const int groups = t.params.groups;
  // By WeightOrder.
  constexpr Tag kPlain[] = {LF_NAMED(dnnl_ohwi), LF_NAMED(dnnl_oihw), LF_NAMED(dnnl_hwio)};
  constexpr Tag kGrouped[] = {LF_NAMED(dnnl_gohwi), LF_NAMED(dnnl_goihw), LF_NAMED(dnnl_hwigo)};
  const auto order = static_cast<size_t>(WeightOrderOf(t.params));
  if (groups == 1) return {dims, kPlain[order], 0b1};
  return {{groups, dims[0] / groups, dims[1], dims[2], dims[3]}, kGrouped[order], 0b11};
}

void Multiply(Translation& t, bool matmul) {
  const auto outputs = static_cast<dnnl_dim_t>(t.call.weights->shape[0]);
  const auto inputs = static_cast<dnnl_dim_t>(t.call.weights->shape[1]);
  const WeightFormat format = {
      matmul ? Dims{inputs, outputs} : Dims{outputs, inputs},
      matmul == t.params.transposed_weights ? LF_NAMED(dnnl_ab) : LF_NAMED(dnnl_ba),
      matmul ? 0b10 : 0b1};
  const Buffer input = t.Matrix(*t.call.input), output = t.Matrix(*t.call.output);
  const Buffer weights = Weights(t, format), bias = Bias(t, matmul);
  SetAttributes(t, format);
  if (matmul) {
    t.Describe(kMatmul, input.desc, weights.desc, bias.desc, output.desc);
  } else {
    t.Describe(kInnerProduct, LF_NAMED(dnnl_forward_inference), input.desc, weights.desc, bias.desc,
               output.desc);
  }
  BindWeights(t, weights, bias);
  t.Execute(input, output);
}

}  // namespace

void Conv(Translation& t) {
  Convolve(t, kConv, LF_NAMED(dnnl_convolution_direct), GroupedFormat(t));
}

void Deconv(Translation& t) {
  Convolve(t, kDeconv, LF_NAMED(dnnl_deconvolution_direct), GroupedFormat(t));
}

void DepthwiseConv(Translation& t) {
  const lf_params& p = t.params;
  const Dims dims = {ImageDims(*t.call.input)[1], p.depth_multiplier, 1, p.kernel.height,
                     p.kernel.width};
  const Tag tag =
      WeightOrderOf(p) == WeightOrder::kOihw ? LF_NAMED(dnnl_goihw) : LF_NAMED(dnnl_hwigo);
  Convolve(t, kConv, LF_NAMED(dnnl_convolution_direct), {dims, tag, 0b11});
}

void InnerProduct(Translation& t) { Multiply(t, /*matmul=*/false); }

void Matmul(Translation& t) { Multiply(t, /*matmul=*/true); }

}  // namespace lanefuzz::onednn
