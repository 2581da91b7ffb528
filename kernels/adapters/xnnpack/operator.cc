#include "kernels/adapters/xnnpack/operator.h"

#include <xnnpack.h>

#include <memory>
#include <optional>
#include <string>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/library.h"

namespace lanefuzz::xnnpack {
namespace {

using recorder::Append;
using recorder::Argument;
using recorder::Arguments;
using recorder::Function;

// Returns null, or the status as the reason to decline if it rejects the parameters.
const char* Call(const Function& function, const Arguments& arguments) {
  const int64_t status = function(arguments);
  switch (status) {
    case xnn_status_success:
      return nullptr;
    case xnn_status_invalid_parameter:
      return "xnn_status_invalid_parameter";
    case xnn_status_unsupported_parameter:
      return "xnn_status_unsupported_parameter";
    case xnn_status_unsupported_hardware:
      return "xnn_status_unsupported_hardware";
    default:
      recorder::Abort(function.name(), "failed with status " + std::to_string(status));
  }
}

// What `create` is told of the geometry, and no set-up can change.
struct Geometry {
  size_t input_stride = 0, output_stride = 0;
  bool same_padding = false;  // XNNPACK works the padding out, for each set-up
  int32_t top = 0, right = 0, bottom = 0, left = 0;

  bool operator==(const Geometry&) const = default;
};

// XNNPACK takes one stride per tensor, in channels: those of a pixel in NHWC, and those of an image
// in NCHW. Everything else is dense.
std::optional<size_t> ChannelStride(const lf_tensor& tensor, bool planar) {
  const size_t element = ElementBytes(tensor);
  const size_t height = tensor.shape[1], width = tensor.shape[2];
  if (!planar) {
    const size_t pixel = tensor.stride[2];
    if (!HasStrides(tensor, {height * width * pixel, width * pixel, pixel, element})) return {};
    return pixel / element;
  }
  const size_t plane = height * width * element, planes = tensor.stride[0] / plane;
  if (!HasStrides(tensor, {planes * plane, width * element, element, plane})) return {};
  if (planes < tensor.shape[3]) return {};
  return planes;
}

std::optional<Geometry> GeometryOf(const Operator& op, const lf_call& call) {
  const Family family = op.family;
  if (family == Family::kBinary) {
    if (!IsDense(*call.input) || !IsDense(*call.input2) || !IsDense(*call.output)) return {};
    return Geometry{};
  }
  const lf_params& params = *call.params;
  const bool planar_output = op.IsNchw();
  const auto input = ChannelStride(*call.input, planar_output && family != Family::kHwc2Chw);
  const auto output = ChannelStride(*call.output, planar_output);
  if (!input || !output) return {};
  if (params.same_padding && !planar_output && family != Family::kDeconv) {
    return Geometry{*input, *output, true};
  }
  const lf_sides& pad = params.padding;
  return Geometry{*input, *output, false, pad.top, pad.right, pad.bottom, pad.left};
}

// The reason if the API has no way to ask for this set-up.
const char* Inexpressible(const Operator& op, const lf_call& call) {
  const Family family = op.family;
  const lf_params& params = *call.params;
  if (family == Family::kSoftmax && HasClamp(call)) return "XNNPACK's softmax has no clamp";
  if (family == Family::kAvgPool && params.dilation.height * params.dilation.width != 1) {
    return "XNNPACK's average pooling has no dilation";
  }
  if (family == Family::kAvgPool && HasPadding(params) &&
      params.count_padding != IsQuantized(params.type)) {
    return "XNNPACK counts padding in qu8 averages, and only in those";
  }
  return GeometryOf(op, call) ? nullptr : "XNNPACK cannot be given these strides";
}

void AppendQuantization(Arguments& arguments, const lf_tensor& tensor) {
  if (IsEightBit(tensor)) Append(arguments, {tensor.zero_point, tensor.scale});
}

void AppendWindow(Arguments& arguments, Family family, const lf_params& params,
                  const Geometry& geometry) {
  Append(arguments,
         {geometry.top, geometry.right, geometry.bottom, geometry.left, params.kernel.height,
          params.kernel.width, params.stride.height, params.stride.width});
  if (family != Family::kAvgPool)
    Append(arguments, {params.dilation.height, params.dilation.width});
}

void AppendWeights(Arguments& arguments, const lf_call& call) {
  const lf_tensor& weights = *call.weights;
  AppendQuantization(arguments, *call.input);
  if (call.params->type == LF_TYPE_QU8) AppendQuantization(arguments, weights);
  if (call.params->type == LF_TYPE_QS8) Append(arguments, {weights.scale});
  if (call.params->type == LF_TYPE_QC8) Append(arguments, {weights.channel_scales});
  Append(arguments, {weights.data, call.bias != nullptr ? call.bias->data : nullptr});
}

Argument Flags(Family family, const lf_params& params, const Geometry& geometry) {
  Argument flags = 0;
  if (family == Family::kDepthwise) flags = LF_CONSTANT(XNN_FLAG_DEPTHWISE_CONVOLUTION);
  if (family == Family::kHwc2Chw) flags = LF_CONSTANT(XNN_FLAG_INPUT_NHWC);
  if (params.transposed_weights) flags = LF_CONSTANT(XNN_FLAG_TRANSPOSE_WEIGHTS);
  if (geometry.same_padding) flags = flags | LF_CONSTANT(XNN_FLAG_TENSORFLOW_SAME_PADDING);
  // Workers would otherwise spin between cases, on cores that other fuzzers need.
  if (params.threads > 1) flags = flags | LF_CONSTANT(XNN_FLAG_YIELD_WORKERS);
  return flags;
}

// All but the last, which receives the operator.
Arguments CreateArguments(Family family, const lf_call& call, const Geometry& geometry) {
  const lf_params& params = *call.params;
  const size_t inputs = call.input->shape[3], outputs = call.output->shape[3];
  const size_t groups = family == Family::kDepthwise ? inputs : params.groups;
  const std::initializer_list<Argument> strides = {geometry.input_stride, geometry.output_stride};
  Arguments arguments;
  arguments.reserve(32);
  switch (family) {
    case Family::kFullyConnected:
      Append(arguments, {inputs, outputs});
      Append(arguments, strides);
      AppendWeights(arguments, call);
      break;
    case Family::kConv:
    case Family::kDepthwise:
    case Family::kHwc2Chw:
    case Family::kDeconv:
      AppendWindow(arguments, family, params, geometry);
      Append(arguments, {groups, inputs / groups, outputs / groups});
      Append(arguments, strides);
      AppendWeights(arguments, call);
      break;
    case Family::kMaxPool:
    case Family::kAvgPool:
      AppendWindow(arguments, family, params, geometry);
      Append(arguments, {inputs});
      Append(arguments, strides);
      if (family == Family::kAvgPool) AppendQuantization(arguments, *call.input);
      break;
    case Family::kBinary:
      AppendQuantization(arguments, *call.input);
      AppendQuantization(arguments, *call.input2);
      break;
    case Family::kSoftmax:
      Append(arguments, {inputs});
      Append(arguments, strides);
      if (IsQuantized(params.type)) Append(arguments, {call.input->scale});
      break;
  }
  if (family != Family::kMaxPool) AppendQuantization(arguments, *call.output);
  if (family != Family::kSoftmax) Append(arguments, {params.output_min, params.output_max});
  Append(arguments, {Flags(family, params, geometry)});
  return arguments;
}

// Those between the operator and the output.
void AppendInputs(Arguments& arguments, Family family, const lf_call& call) {
  const size_t* shape = call.input->shape;
  if (family == Family::kBinary) {
    for (const lf_tensor* input : {call.input, call.input2}) {
      Append(arguments, {input->rank, Argument::Array("size_t[]", Shape(*input))});
    }
  } else if (family == Family::kFullyConnected || family == Family::kSoftmax) {
    Append(arguments, {shape[0] * shape[1] * shape[2]});
  } else {
    Append(arguments, {shape[0], shape[1], shape[2]});
  }
  if (family == Family::kDeconv) {
    Append(arguments, {call.params->adjustment.height, call.params->adjustment.width});
  }
  Append(arguments, {call.input->data});
  if (family == Family::kBinary) Append(arguments, {call.input2->data});
}

struct Instance {
  const Operator& op;
  Geometry geometry;
  xnn_operator_t handle = nullptr;
};

const char* Create(const void* context, const lf_call* call, void** state) {
  const auto& op = *static_cast<const Operator*>(context);
  if (const char* reason = Inexpressible(op, *call)) return reason;
  Instance instance{op, *GeometryOf(op, *call)};
  Arguments arguments = CreateArguments(op.family, *call, instance.geometry);
  Append(arguments, {Argument::Out("xnn_operator_t", "op", &instance.handle)});
  if (const char* reason = Call(op.create, arguments)) return reason;
  *state = new Instance(instance);
  return nullptr;
}

const char* Plan(void* state, const lf_call* call, lf_plan*) {
  const auto& instance = *static_cast<Instance*>(state);
  if (const char* reason = Inexpressible(instance.op, *call)) return reason;
  if (GeometryOf(instance.op, *call) == instance.geometry) return nullptr;
  return "XNNPACK fixes strides and explicit padding when it creates an operator";
}

// XNNPACK's set-up takes the buffers, so it has to wait until here.
const char* Run(void* state, const lf_call* call) {
  const auto& instance = *static_cast<Instance*>(state);
  pthreadpool_t pool = ThreadPool(call->params->threads);
  Arguments arguments = {instance.handle};
  AppendInputs(arguments, instance.op.family, *call);
  Append(arguments, {call->output->data, pool});
  if (const char* reason = Call(instance.op.setup, arguments)) return reason;
  if (const char* status = Call(LF_FUNCTION(xnn_run_operator), {instance.handle, pool})) {
    recorder::Abort("xnn_run_operator", status);
  }
  return nullptr;
}

void Destroy(void* state) {
  const std::unique_ptr<Instance> instance(static_cast<Instance*>(state));
  if (const char* status = Call(LF_FUNCTION(xnn_delete_operator), {instance->handle})) {
    recorder::Abort("xnn_delete_operator", status);
  }
}

}  // namespace

lf_kernel MakeKernel(const Operator& op) {
  return {.type = op.type,
          .context = &op,
          .create = Create,
          .plan = Plan,
          .run = Run,
          .destroy = Destroy};
}

}  // namespace lanefuzz::xnnpack
