#include "kernels/adapters/acl/layer.h"

#include <arm_compute/runtime/NEON/functions/NEDirectConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFullyConnectedLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGEMMConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPoolingLayer.h>

#include "kernels/adapters/tensors.h"

// This header names a namespace with what has since become a keyword. It comes last, so that the
// standard headers that it includes have been read.
#pragma clang diagnostic ignored "-Wkeyword-macro"
#define requires requirements  // NOLINT(readability-identifier-naming)
#include <arm_compute/runtime/NEON/functions/NEDepthwiseConvolutionLayer.h>
#undef requires
#if LF_ACL_CURRENT
#include <arm_compute/runtime/NEON/functions/NEDeconvolutionLayer.h>
#endif

namespace lanefuzz::acl {
namespace {

using namespace arm_compute;

Term<Size2D> Size(lf_size size) { return LF_TERM(Size2D, size.width, size.height); }

Term<PadStrideInfo> Steps(const lf_params& p) {
  return LF_TERM(PadStrideInfo, p.stride.width, p.stride.height, p.padding.left, p.padding.right,
                 p.padding.top, p.padding.bottom, LF_NAMED(DimensionRoundingType::FLOOR));
}

// The library takes real bounds, and has kernels of its own for a lower one of zero.
Term<ActivationLayerInfo> Clamp(const lf_call& call) {
  if (!HasClamp(call)) return LF_TERM(ActivationLayerInfo);
  const lf_tensor& output = *call.output;
  const auto real = [&](float bound) {
    return (bound - static_cast<float>(output.zero_point)) * output.scale;
  };
  const float low = real(call.params->output_min), high = real(call.params->output_max);
  if (low != 0) {
    return LF_TERM(ActivationLayerInfo,
                   LF_NAMED(ActivationLayerInfo::ActivationFunction::LU_BOUNDED_RELU), high, low);
  }
  const float top = output.element == LF_U8 ? 255 : output.element == LF_S8 ? 127 : INFINITY;
  if (call.params->output_max == top)
    return LF_TERM(ActivationLayerInfo, LF_NAMED(ActivationLayerInfo::ActivationFunction::RELU));
  return LF_TERM(ActivationLayerInfo,
                 LF_NAMED(ActivationLayerInfo::ActivationFunction::BOUNDED_RELU), high);
}

}  // namespace

// The layers with weights share the start of their parameters, and no interface. This is a macro
// because a reproducer needs the type's name.
#define CONFIGURE(Type, ...)                                                                       \
  RequireValid(LF_KEEP("status", Type::validate, input_.Info(), weights_.Info(), bias_.Info(),     \
                       output_.Info(), __VA_ARGS__));                                              \
  manager_ = NewMemoryManager();                                                                   \
  const auto layer = owner_.Own(LF_KEEP("layer", new Type, manager_)); /* NOLINT(*-parentheses) */ \
  LF_METHOD(layer, configure, input_.tensor(), weights_.tensor(), bias_.tensor(),                  \
            output_.tensor(), __VA_ARGS__);                                                        \
  function_ = layer

void Layer::DescribeImages(const lf_call& call) {
  input_ = Operand::Image(owner_, "input", *call.input, call.params->layout);
  output_ = Operand::Image(owner_, "output", *call.output, call.params->layout);
  DescribeConstants(call, call.params->layout);
}

void Layer::DescribeConstants(const lf_call& call, lf_layout layout) {
  weights_ =
      Operand::Constant(owner_, "weights", call.weights, layout, call.params->transposed_weights);
  bias_ = Operand::Constant(owner_, "bias", call.bias, layout);
}

void Layer::FullyConnected(const lf_call& call) {
  input_ = Operand::Matrix(owner_, "input", *call.input);
  output_ = Operand::Matrix(owner_, "output", *call.output);
  DescribeConstants(call, LF_NCHW);
  const auto options = owner_.Own(LF_KEEP("options", new FullyConnectedLayerInfo));
  LF_METHOD(options, set_transpose_weights, !call.params->transposed_weights);
  if (HasClamp(call)) Assign(LF_MEMBER(options, activation_info), Clamp(call));
  CONFIGURE(NEFullyConnectedLayer, *options);
}

void Layer::GemmConv(const lf_call& call) {
  DescribeImages(call);
  CONFIGURE(NEGEMMConvolutionLayer, Steps(*call.params), LF_TERM(WeightsInfo),
            Size(call.params->dilation), Clamp(call));
}

void Layer::DirectConv(const lf_call& call) {
  DescribeImages(call);
  CONFIGURE(NEDirectConvolutionLayer, Steps(*call.params), Clamp(call));
}

void Layer::DepthwiseConv(const lf_call& call) {
  DescribeImages(call);
  CONFIGURE(NEDepthwiseConvolutionLayer, Steps(*call.params), call.params->depth_multiplier,
            Clamp(call), Size(call.params->dilation));
}

#if LF_ACL_CURRENT
void Layer::Deconv(const lf_call& call) {
  // See get_convolution_method in src/cpu/operators/CpuConv2d.cpp.
  const auto [height, width] = call.params->kernel;
  if (!IsQuantized(call.params->type) && call.input->shape[3] >= 16 && height * width > 1 &&
      height * width % 2 == 1 && std::max(height, width) <= 7)
    throw Declined{"the library may take Winograd's algorithm"};
  DescribeImages(call);
  CONFIGURE(NEDeconvolutionLayer, Steps(*call.params));
}
#endif

void Layer::MaxPool(const lf_call& call) { Pool(call, LF_NAMED(PoolingType::MAX)); }

void Layer::AvgPool(const lf_call& call) { Pool(call, LF_NAMED(PoolingType::AVG)); }

void Layer::Pool(const lf_call& call, const Term<PoolingType>& type) {
  DescribeImages(call);
  const lf_params& p = *call.params;
  const auto window =
      LF_TERM(PoolingLayerInfo, type, Size(p.kernel), Layout(p.layout), Steps(p), !p.count_padding);
  RequireValid(LF_KEEP("status", NEPoolingLayer::validate, input_.Info(), output_.Info(), window));
  const auto layer = owner_.Own(LF_KEEP("layer", new NEPoolingLayer));
  LF_METHOD(layer, configure, input_.tensor(), output_.tensor(), window);
  function_ = layer;
}

void Layer::Plan(lf_plan& plan) const {
  if (input2_.tensor().value != nullptr) input2_.Border();  // it has none, but may be declined
  plan.input_border = input_.Border();
  plan.output_border = output_.Border();
}

void Layer::Run(const lf_call& call) {
  if (!std::exchange(has_memory_, true)) {
    input_.Import(*call.input);
    output_.Import(*call.output);
    if (input2_.tensor().value != nullptr) {
      input2_.Import(call.input2 != nullptr ? *call.input2 : *call.weights);
    } else if (call.weights != nullptr) {
      const bool is_planar = WeightOrderOf(*call.params) == WeightOrder::kOihw;
      weights_.ImportConstant(owner_, "rearranged weights", call.weights,
                              is_planar ? LF_NCHW : LF_NHWC);
    }
    bias_.ImportConstant(owner_, "padded bias", call.bias);
    if (manager_.value != nullptr) Populate(manager_);
  }
  LF_METHOD(function_, run);
}

}  // namespace lanefuzz::acl
