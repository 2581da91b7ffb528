#include "kernels/adapters/onednn/translation.h"

#include "kernels/adapters/onednn/isa.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::onednn {
namespace {

constexpr size_t kImageAxes[] = {0, 3, 1, 2};
constexpr size_t kOwnAxes[] = {0, 1, 2, 3, 4, 5};

Dims Select(const size_t* values, std::span<const size_t> axes, size_t divisor = 1) {
  Dims dims;
  for (const size_t axis : axes) dims.push_back(static_cast<dnnl_dim_t>(values[axis] / divisor));
  return dims;
}

void Reorder(Primitive& reorder, const Buffer& from, const Buffer& to) {
  reorder.DescribeReorder(from.desc, to.desc);
  reorder.Bind(LF_NAMED(DNNL_ARG_FROM), from);
  reorder.Bind(LF_NAMED(DNNL_ARG_TO), to);
  reorder.Execute();
}

}  // namespace

Type DataType(const lf_tensor& tensor) {
  constexpr Type kTypes[] = {LF_NAMED(dnnl_f32), LF_NAMED(dnnl_f16), LF_NAMED(dnnl_u8),
                             LF_NAMED(dnnl_s8),  LF_NAMED(dnnl_s32), LF_NAMED(dnnl_bf16)};
  return kTypes[tensor.element];
}

Dims ImageDims(const lf_tensor& image) { return Select(image.shape, kImageAxes); }

Translation::Translation(const lf_call& set_up, bool blocked_layout)
    : call(set_up),
      params(*set_up.params),
      blocked(blocked_layout),
      scope(params.threads),
      primitive(scope) {}

Buffer Translation::View(const lf_tensor& tensor, std::span<const size_t> axes) {
  const Dims strides = Select(tensor.stride, axes, ElementBytes(tensor));
  return {scope.Strided(Select(tensor.shape, axes), DataType(tensor), strides), tensor.data};
}

Buffer Translation::Image(const lf_tensor& tensor) { return View(tensor, kImageAxes); }

Buffer Translation::Tensor(const lf_tensor& tensor) {
  return View(tensor, std::span(kOwnAxes, tensor.rank));
}

Buffer Translation::Matrix(const lf_tensor& tensor) {
  const size_t height = tensor.shape[1], width = tensor.shape[2];
  const size_t row = tensor.stride[width > 1 ? 2 : height > 1 ? 1 : tensor.shape[0] > 1 ? 0 : 2];
  if (!HasStrides(tensor, {height * width * row, width * row, row, tensor.stride[3]})) {
    throw Declined{"a oneDNN matrix has evenly spaced rows"};
  }
  const size_t shape[] = {tensor.shape[0] * height * width, tensor.shape[3]};
  const size_t strides[] = {row, tensor.stride[3]};
  const std::span axes(kOwnAxes, 2);
  return {scope.Strided(Select(shape, axes), DataType(tensor),
                        Select(strides, axes, ElementBytes(tensor))),
          tensor.data};
}

Desc Translation::Working(const lf_tensor& tensor, const Buffer& image) {
  if (!blocked) return image.desc;
  return scope.Tagged(ImageDims(tensor), DataType(tensor),
                      HasWideVectors() ? LF_NAMED(dnnl_nChw16c) : LF_NAMED(dnnl_nChw8c));
}

Buffer Translation::Convert(const char* name, const Buffer& from, const Desc& to,
                            std::span<const float> scales, int32_t zero_point) {
  Primitive reorder(scope);
  if (!scales.empty()) {
    reorder.SetScales(kVersion3 ? LF_NAMED(DNNL_ARG_SRC) : LF_NAMED(DNNL_ARG_DST),
                      scales.size() > 1 ? 1 : 0, scales);
  }
  reorder.SetZeroPoint(LF_NAMED(DNNL_ARG_SRC), zero_point);
  const Buffer copy = Allocate(name, to);
  Reorder(reorder, from, copy);
  return copy;
}

void Translation::AppendLinear(float factor, float offset) {
  if (factor == 1 && offset == 0) return;
  primitive.AppendEltwise(LF_NAMED(dnnl_eltwise_linear), factor, offset);
}

void Translation::AppendClamp(float offset, float unit) {
  if (!HasClamp(call)) return;
  primitive.AppendEltwise(LF_NAMED(dnnl_eltwise_clip), (params.output_min - offset) * unit,
                          (params.output_max - offset) * unit);
}

void Translation::BindInput(const Argument& tensor, Named<dnnl_query_t> query,
                            const Buffer& buffer) {
  const Desc wanted = primitive.Query(query);
  const bool fits = dnnl_memory_desc_equal(wanted.value, buffer.desc.value) != 0;
  const char* name = tensor.value == DNNL_ARG_SRC ? "reordered input" : "reordered weights";
  primitive.Bind(tensor, fits ? buffer : Convert(name, buffer, wanted));
}

void Translation::Execute(const Buffer& source, const Buffer& destination) {
  if (!blocked) {
    primitive.Bind(LF_NAMED(DNNL_ARG_SRC), source);
    primitive.Bind(LF_NAMED(DNNL_ARG_DST), destination);
    return primitive.Execute();
  }
  BindInput(LF_NAMED(DNNL_ARG_SRC), LF_NAMED(dnnl_query_src_md), source);
  const Buffer result = Allocate("blocked output", primitive.Query(LF_NAMED(dnnl_query_dst_md)));
  primitive.Bind(LF_NAMED(DNNL_ARG_DST), result);
  primitive.Execute();
  Primitive reorder(scope);
  Reorder(reorder, result, destination);
}

}  // namespace lanefuzz::onednn
