#include "kernels/adapters/xnnpack/operator.h"

#include <memory>
#include <optional>
#include <string>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/library.h"

namespace lanefuzz::xnnpack {
namespace {

// Null, or the status as the reason to decline if it rejects the parameters.
const char* Reason(xnn_status status, std::string_view prefix, std::string_view name = "") {
  switch (status) {
    case xnn_status_success:
      return nullptr;
    case xnn_status_invalid_parameter:
      return "xnn_status_invalid_parameter";
    case xnn_status_unsupported_parameter:
      return "xnn_status_unsupported_parameter";
    case xnn_status_unsupported_hardware:
      return "xnn_status_unsupported_hardware";
    case xnn_status_out_of_memory:
      return "xnn_status_out_of_memory";
    default:
      recorder::Abort(recorder::Join({prefix, name}),
                      "failed with status " + std::to_string(status));
  }
}

void Require(const auto& function, const auto&... arguments) {
  if (const char* reason = Reason(Call(function, arguments...), function.text))
    recorder::Abort(function.text, reason);
}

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

struct Instance {
  const Operator& op;
  Geometry geometry;
  Handle handle;
};

const char* Create(const void* context, const lf_call* call, void** state) {
  const auto& op = *static_cast<const Operator*>(context);
  if (const char* reason = Inexpressible(op, *call)) return reason;
  Instance instance{op, *GeometryOf(op, *call), LF_VARIABLE("op", xnn_operator_t)};
  const xnn_status status = op.create(*call, instance.geometry, instance.handle);
  if (const char* reason = Reason(status, "xnn_create_", op.name)) return reason;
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
  const auto& [op, geometry, handle] = *static_cast<Instance*>(state);
  if (const char* reason = Reason(op.setup(*call, handle), "xnn_setup_", op.name)) return reason;
  Require(LF_NAMED(xnn_run_operator), handle, ThreadPool(call->params->threads));
  return nullptr;
}

void Destroy(void* state) {
  const std::unique_ptr<Instance> instance(static_cast<Instance*>(state));
  Require(LF_NAMED(xnn_delete_operator), instance->handle);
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
