// transpose and convert, which are both the reorder primitive, and concat.
#include <algorithm>
#include <string_view>

#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"

#if DNNL_VERSION_MAJOR >= 3
namespace lanefuzz::onednn {
namespace {

void Move(Translation& t, const Buffer& input) {
  const Buffer output = t.Tensor(*t.call.output);
  t.primitive.DescribeReorder(input.desc, output.desc);
  t.NameImplementation();
  t.Execute(input, output);
}

void Transpose(Translation& t) {
  const double* permutation = lf_find_field(&t.params, "axes")->value;
  const std::vector<size_t> axes(permutation, permutation + t.call.input->rank);
  Move(t, t.View(*t.call.input, axes));
}

void ConvertElements(Translation& t) {
  const auto quantize = [&](const Argument& argument, const lf_tensor& tensor) {
    if (!IsEightBit(tensor)) return;
    t.primitive.SetScale(argument, tensor.scale);
    t.primitive.SetZeroPoint(argument, tensor.zero_point);
  };
  quantize(LF_NAMED(DNNL_ARG_SRC), *t.call.input);
  quantize(LF_NAMED(DNNL_ARG_DST), *t.call.output);
  Move(t, t.Tensor(*t.call.input));
}

void Concat(Translation& t) {
  const Buffer first = t.Tensor(*t.call.input), second = t.Tensor(*t.call.input2),
               output = t.Tensor(*t.call.output);
  t.primitive.DescribeConcat(first.desc, second.desc, static_cast<int>(Real(t.call, "axis")),
                             output.desc);
  t.NameImplementation();
  t.primitive.Bind(LF_NAMED(DNNL_ARG_MULTIPLE_SRC), first);
  t.primitive.Bind(LF_NAMED(DNNL_ARG_MULTIPLE_SRC + 1), second);
  t.primitive.Bind(LF_NAMED(DNNL_ARG_DST), output);
  t.primitive.Execute();
}

// A reorder is scale * (x - zero point) + the output's zero point, in f32, and is rounded last:
// doc/primitives/reorder.md. A conversion to bf16 flushes, as the instruction does:
// src/common/bfloat16.cpp.
lf_contract MoveContract(std::string_view output) {
  return {.tiles = "output.c=8 input.c=8",
          .flushes_denormals = output == "bf16",
          .moves_by_arithmetic = true};
}

// A plain copy is left to transpose. For the rest, see the tables in src/cpu/reorder.
bool Converts(std::string_view from, std::string_view to) {
  if (from == to) return from.starts_with('q');
  if (to == "f16") return from == "f32" || from == "qs8";
  return to != "bf16" || from != "f16";
}

}  // namespace

void AddMoveRows(std::vector<Row>& rows) {
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16, LF_TYPE_S8}) {
    const lf_contract contract = MoveContract(TypeName(type));
    rows.push_back({"transpose", Transpose, type, "", false, kAnyView, contract});
    rows.push_back(
        {"concat", Concat, type, "", false, kAnyView + " and input2_order <= 5", contract});
  }
  constexpr std::string_view kFormats[] = {"f32", "f16", "bf16", "qs8", "qu8"};
  const auto choice = [](std::string_view format) { return format == "f32" ? "auto" : format; };
  for (const std::string_view to : kFormats) {
    for (const std::string_view from : kFormats) {
      if (!Converts(from, to)) continue;
      rows.push_back({.op = "convert",
                      .compute = ConvertElements,
                      .suffix = recorder::Join({"from-", from}),
                      .domain = recorder::Join({kAnyView, " and input_type == ", choice(from),
                                                " and output_type == ", choice(to)}),
                      .contract = MoveContract(to),
                      .format = std::string(to)});
    }
  }
}

}  // namespace lanefuzz::onednn
#endif
