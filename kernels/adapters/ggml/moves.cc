// transpose, concat, convert and reduce.
#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::ggml {
namespace {

// The input with the output's axes, as ggml_permute would give it.
Tensor Permuted(Graph& g) {
  const double* permutation = lf_find_field(&g.params(), "axes")->value;
  Axes axes = Reversed(*g.call().output);
  for (int& axis : axes) axis = static_cast<int>(permutation[axis]);
  return g.View(*g.call().input, axes);
}

void Transpose(Graph& g) {
  const Tensor input = Permuted(g), output = g.View(*g.call().output);
  g.Compute(NODE(g, cpy, input, output));
}

// A copy that also merges two axes, as llama.cpp merges heads.
void TransposeAndMerge(Graph& g) {
  const Tensor input = Permuted(g);
  const int64_t* ne = input.value->ne;
  const Tensor merged = NODE(g, cont_2d, input, ne[0] * ne[1], ne[2] * ne[3]);
  g.Compute(NODE(g, reshape_4d, merged, ne[0], ne[1], ne[2], ne[3]));
}

void Concat(Graph& g) {
  const Tensor first = g.View(*g.call().input), second = g.View(*g.call().input2);
  const int dimension =
      static_cast<int>(g.call().input->rank) - 1 - static_cast<int>(Real(g.call(), "axis"));
  g.Compute(NODE(g, concat, first, second, dimension));
}

void Convert(Graph& g) {
  const Tensor input = g.View(*g.call().input), output = g.View(*g.call().output);
  const ggml_type_traits& traits = *ggml_get_type_traits(input.value->type);
  if (traits.is_quantized && traits.to_float == nullptr) throw Declined{"the type has no to_float"};
  NoteDecoder(*g.call().input);
  g.Compute(NODE(g, cpy, input, output));
}

// As llama.cpp writes its cache of keys and values.
void ConvertByRows(Graph& g) {
  using SetRows = ggml_tensor*(ggml_context*, ggml_tensor*, ggml_tensor*, ggml_tensor*);
  const Tensor input = g.View(*g.call().input), output = g.View(*g.call().output);
  const Tensor rows = g.Counting(input.value->ne[1], 1);
  g.Compute(Keep("result", Find<SetRows>("ggml_set_rows"), g.context(), output, input, rows));
}

void AddConversions() {
  Add({"convert", "", {LF_TYPE_F32}, Convert, kAnyView + " and input_type >= auto"});
  // Each quantizer of src/ggml-quants.c has its own rule for ties, but that of a Q8 is the
  // variant's.
  constexpr std::pair<const char*, lf_ties> kOutputs[] = {
      {"f16", LF_TIES_EVEN},    {"bf16", LF_TIES_EVEN},   {"q4_0", LF_TIES_AWAY},
      {"q4_1", LF_TIES_AWAY},   {"q5_0", LF_TIES_AWAY},   {"q5_1", LF_TIES_AWAY},
      {"q8_0", LF_TIES_EITHER}, {"q8_1", LF_TIES_EITHER}, {"q8_k", LF_TIES_EVEN},
      {"mxfp4", LF_TIES_EITHER}};
  for (const auto& [format, ties] : kOutputs) {
    if (!FindType(format)) continue;
    const std::string to = kAnyView + " and output_type == " + format + " and input_type ";
    Add({"convert", "", {LF_TYPE_F32}, Convert, to + "<= f16", {.ties = ties}, format});
    Add({"convert", "from-bf16", {LF_TYPE_F32}, Convert, to + "== bf16", {.ties = ties}, format});
    Add({"convert", "rows", {LF_TYPE_F32}, ConvertByRows, to + "<= f16", {.ties = ties}, format});
  }
}

void Reduce(Graph& g, Named<decltype((ggml_sum))> function) {
  const Tensor input = g.View(*g.call().input);
  RequireAsserted(
      input.value->ne[0] <= 1 || input.value->nb[0] == ggml_type_size(input.value->type),
      "src0->nb[0] == sizeof(float)");
  g.Compute(Keep("result", function, g.context(), input));
}

}  // namespace

void AddMoveKernels() {
  const std::vector types = {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16, LF_TYPE_S8};
  const std::string any_format = kAnyView + " and input_type >= auto";
  Add({"transpose", "", types, Transpose, any_format});
  Add({"transpose", "merged", types, TransposeAndMerge, any_format});
  Add({"concat", "", types, Concat,
       any_format + " and input2_order <= 5 and " + FourAxes("shape2")});
  AddConversions();

  const auto add = [](const char* suffix, const std::vector<lf_type>& types,
                      Named<decltype((ggml_sum))> function, const char* conditions) {
    Add({"reduce", suffix, types, [=](Graph& g) { Reduce(g, function); }, kAnyView + conditions});
  };
  add("sum", {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16}, LF_NAMED(ggml_sum),
      " and function == sum and axes == none");
  add("sum_rows", {LF_TYPE_F32}, LF_NAMED(ggml_sum_rows), " and function == sum and axes == -1");
  add("mean", {LF_TYPE_F32}, LF_NAMED(ggml_mean), " and function == mean and axes == -1");
}

}  // namespace lanefuzz::ggml
