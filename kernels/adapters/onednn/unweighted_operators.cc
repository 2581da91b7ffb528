// Pooling, binary operators and softmax. None of these primitives takes zero points, so a linear
// post-op applies those that can be applied afterwards.
#include <utility>

#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::onednn {
namespace {

void Pool(Translation& t, Algorithm algorithm) {
  const lf_params& p = t.params;
  const Buffer input = t.Image(*t.call.input), output = t.Image(*t.call.output);
  t.AppendClamp();
  const Dims stride = {p.stride.height, p.stride.width}, window = {p.kernel.height, p.kernel.width};
  const Dims gaps = {p.dilation.height - 1, p.dilation.width - 1};
  const Dims before = {p.padding.top, p.padding.left}, after = {p.padding.bottom, p.padding.right};
  t.Describe(kPooling, LF_NAMED(dnnl_forward_inference), algorithm, t.Working(*t.call.input, input),
             t.Working(*t.call.output, output), DimsArray(stride), DimsArray(window),
             DimsArray(gaps), DimsArray(before), DimsArray(after));
  t.Execute(input, output);
}

// Only the first source may be the destination, and both operators commute.
std::pair<const lf_tensor&, const lf_tensor&> Sources(const lf_call& call) {
  if (call.output->data == call.input2->data) return {*call.input2, *call.input};
  return {*call.input, *call.input2};
}

void Binary(Translation& t, Algorithm algorithm) {
  const auto [a, b] = Sources(t.call);
  const Buffer first = t.Tensor(a), second = t.Tensor(b), output = t.Tensor(*t.call.output);
  t.AppendClamp();
  t.Describe(kBinary, algorithm, first.desc, second.desc, output.desc);
  t.primitive.Bind(LF_NAMED(DNNL_ARG_SRC_1), second);
  t.Execute(first, output);
}

void ScaleSources(Translation& t, float first, float second, double offset) {
  t.primitive.SetScale(LF_NAMED(DNNL_ARG_SRC_0), first);
  t.primitive.SetScale(LF_NAMED(DNNL_ARG_SRC_1), second);
  t.AppendLinear(1, static_cast<float>(t.call.output->zero_point + offset));
}

}  // namespace

void MaxPool(Translation& t) { Pool(t, LF_NAMED(dnnl_pooling_max)); }

void AvgPool(Translation& t) {
  if (IsQuantized(t.params.type)) {
    const lf_tensor &input = *t.call.input, &output = *t.call.output;
    if (t.params.count_padding && HasPadding(t.params) && input.zero_point != 0) {
      throw Declined{"oneDNN pads an average with 0, not with a zero point"};
    }
    const float ratio = input.scale / output.scale;
    t.AppendLinear(ratio, static_cast<float>(output.zero_point - double{ratio} * input.zero_point));
  }
  Pool(t, t.params.count_padding ? LF_NAMED(dnnl_pooling_avg_include_padding)
                                 : LF_NAMED(dnnl_pooling_avg_exclude_padding));
}

void Add(Translation& t) {
  if (IsQuantized(t.params.type)) {
    const auto [a, b] = Sources(t.call);
    const float first = a.scale / t.call.output->scale, second = b.scale / t.call.output->scale;
    ScaleSources(t, first, second, -double{first} * a.zero_point - double{second} * b.zero_point);
  }
  Binary(t, LF_NAMED(dnnl_binary_add));
}

void Mul(Translation& t) {
  if (IsQuantized(t.params.type)) {
    const auto [a, b] = Sources(t.call);
    if (a.zero_point != 0 || b.zero_point != 0) {
      throw Declined{"oneDNN's binary primitive takes no zero points"};
    }
    ScaleSources(t, a.scale / t.call.output->scale, b.scale, 0);
  }
  Binary(t, LF_NAMED(dnnl_binary_mul));
}

void Softmax(Translation& t) {
  const lf_tensor &from = *t.call.input, &to = *t.call.output;
  Buffer input = t.Image(from);
  const Buffer output = t.Image(to);
  float unit = 1;
  if (IsQuantized(t.params.type)) {
    // The primitive has no scale for the exponent. The input's zero point cancels.
    if (from.scale != 1) {
      const Desc real = t.scope.Tagged(ImageDims(from), LF_NAMED(dnnl_f32), LF_NAMED(dnnl_nhwc));
      input = t.Convert("scaled input", input, real, {&from.scale, 1});
    }
    t.primitive.SetScale(LF_NAMED(DNNL_ARG_DST), kVersion3 ? to.scale : 1 / to.scale);
    if (kVersion3) unit = to.scale;
    t.AppendLinear(1, to.zero_point * unit);
  }
  t.AppendClamp(0, unit);
  t.Describe(kSoftmax, LF_NAMED(dnnl_forward_inference), LF_NAMED(dnnl_softmax_accurate),
             t.Working(from, input), t.Working(to, output), /*axis=*/1);
  t.Execute(input, output);
}

}  // namespace lanefuzz::onednn
