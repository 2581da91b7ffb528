#include "kernels/adapters/acl/operand.h"

#include <arm_compute/runtime/NEON/functions/NEPermute.h>

#include <algorithm>

#include "kernels/adapters/tensors.h"

namespace lanefuzz::acl {
namespace {

using namespace arm_compute;
using recorder::Owner;

// The most that a plan may ask for.
constexpr size_t kWidestBorder = 1024;

Term<DataType> TypeOf(const lf_tensor& tensor) {
  if (tensor.channel_scales != nullptr) return LF_NAMED(DataType::QSYMM8_PER_CHANNEL);
  if (tensor.element == LF_F16) return LF_NAMED(DataType::F16);
  if (tensor.element == LF_U8) return LF_NAMED(DataType::QASYMM8);
  if (tensor.element == LF_S8) return LF_NAMED(DataType::QASYMM8_SIGNED);
  return tensor.element == LF_S32 ? LF_NAMED(DataType::S32) : LF_NAMED(DataType::F32);
}

Extents Reversed(const lf_tensor& tensor) {
  Extents extents(tensor.rank > 4 ? LF_MAX_RANK : 4, 1);
  std::reverse_copy(tensor.shape, tensor.shape + tensor.rank, extents.begin());
  return extents;
}

Term<TensorShape> ShapeOf(const Extents& e) {
  return e.size() > 4 ? LF_TERM(TensorShape, e[0], e[1], e[2], e[3], e[4], e[5])
                      : LF_TERM(TensorShape, e[0], e[1], e[2], e[3]);
}

Term<QuantizationInfo> QuantizationOf(const lf_tensor& tensor) {
  if (tensor.channel_scales == nullptr)
    return LF_TERM(QuantizationInfo, tensor.scale, tensor.zero_point);
  // Only depthwise weights have three axes.
  const size_t channels = tensor.shape[tensor.rank == 3 ? 2 : 0];
  const auto first = LF_CAST(const float*, Term(static_cast<const void*>(tensor.channel_scales)));
  const Term<const float*> end(first.value + channels, first.text, " + ",
                               recorder::SpellList(channels));
  return LF_TERM(QuantizationInfo, LF_TERM(std::vector<float>, first, end));
}

// Of channel, x, y and a last axis.
Extents Arranged(const Extents& e, lf_layout layout) {
  return layout == LF_NHWC ? e : Extents{e[1], e[2], e[0], e[3]};
}

}  // namespace

Term<DataLayout> Layout(lf_layout layout) {
  return layout == LF_NHWC ? LF_NAMED(DataLayout::NHWC) : LF_NAMED(DataLayout::NCHW);
}

Operand::Operand(Owner& owner, const char* name, const lf_tensor& host, const Extents& extents,
                 lf_layout layout)
    : tensor_(owner.Own(LF_KEEP(name, new Tensor))) {
  LF_METHOD(tensor_, allocator()->init,
            LF_TERM(TensorInfo, ShapeOf(extents), 1, TypeOf(host), Layout(layout)));
  if (IsEightBit(host)) LF_METHOD(tensor_, info()->set_quantization_info, QuantizationOf(host));
}

Operand Operand::Image(Owner& owner, const char* name, const lf_tensor& image, lf_layout layout) {
  Operand operand(owner, name, image, Arranged(Reversed(image), layout), layout);
  operand.Pad(image, image.stride[layout == LF_NHWC ? 2 : 1]);
  return operand;
}

Operand Operand::Matrix(Owner& owner, const char* name, const lf_tensor& image) {
  const size_t rows = image.shape[0] * image.shape[1] * image.shape[2];
  Operand operand(owner, name, image, {image.shape[3], rows, 1, 1}, LF_NCHW);
  operand.Pad(image, image.stride[2]);
  operand.flattened_ = rows != image.shape[2];
  return operand;
}

Operand Operand::Rows(Owner& owner, const char* name, const lf_tensor& tensor, bool transposed) {
  Extents extents = Reversed(tensor);
  if (transposed) std::swap(extents[0], extents[1]);
  Operand operand(owner, name, tensor, extents, LF_NCHW);
  if (tensor.rank > 1) operand.Pad(tensor, tensor.stride[tensor.rank - (transposed ? 1 : 2)]);
  operand.has_border_ = false;
  return operand;
}

Operand Operand::Constant(Owner& owner, const char* name, const lf_tensor* constant,
                          lf_layout layout, bool transposed) {
  if (constant == nullptr) return {};
  Extents extents = Reversed(*constant);
  if (constant->rank > 2) extents = Arranged(extents, layout);
  if (transposed) std::swap(extents[0], extents[1]);
  Operand operand(owner, name, *constant, extents, layout);
  operand.transposed_ = transposed;
  return operand;
}

Term<ITensorInfo*> Operand::Info() const {
  if (tensor_.value == nullptr) return {};
  return {tensor_.value->info(), tensor_.text, "->info()"};
}

void Operand::Pad(const lf_tensor& image, size_t row_bytes) const {
  const lf_sides& border = image.border;
  const size_t right = row_bytes / ElementBytes(image) - Info().value->dimension(0) - border.left;
  if ((border.top | right | border.bottom | border.left) == 0) return;
  LF_METHOD(tensor_, info()->extend_padding,
            LF_TERM(PaddingSize, border.top, right, border.bottom, border.left));
}

lf_sides Operand::Border() const {
  const PaddingSize p = Info().value->padding();
  if (std::max({p.top, p.right, p.bottom, p.left}) > kWidestBorder)
    throw Declined{"a border or a gap between rows is wider than a plan may ask for"};
  if (!has_border_) return {};
  if (flattened_ && (p.top | p.bottom) != 0)
    throw Declined{"the library wants rows around the whole matrix, and a plan's are per plane"};
  const auto side = [](unsigned elements) { return static_cast<int32_t>(elements); };
  return {side(p.top), side(p.right), side(p.bottom), side(p.left)};
}

void Operand::ImportMemory(const Term<void*>& buffer) const {
  LF_METHOD(tensor_, allocator()->import_memory, buffer);
  if (tensor_.value->buffer() != buffer.value) recorder::Abort("import_memory", "failed");
}

void Operand::Import(const lf_tensor& image) const {
  ImportMemory(static_cast<char*>(image.data) - Info().value->offset_first_element_in_bytes());
}

void Operand::ImportConstant(Owner& owner, const char* name, const lf_tensor* constant,
                             lf_layout given) const {
  if (constant == nullptr) return;
  const ITensorInfo& info = *Info().value;
  const bool turns = constant->rank > 2 && info.data_layout() != Layout(given).value;
  if (!turns && !info.has_padding()) return ImportMemory(constant->data);
  const Operand dense = Constant(owner, "dense", constant, given, transposed_);
  dense.ImportMemory(constant->data);
  ImportMemory(recorder::Allocate(name, info.total_size(), info.element_size()));
  if (!turns) return LF_METHOD(tensor_, copy_from, *dense.tensor_);
  const auto permute = owner.Own(LF_KEEP("permute", new NEPermute));
  LF_METHOD(
      permute, configure, dense.tensor_, tensor_,
      given == LF_NHWC ? LF_TERM(PermutationVector, 1, 2, 0) : LF_TERM(PermutationVector, 2, 0, 1));
  LF_METHOD(permute, run);
}

}  // namespace lanefuzz::acl
