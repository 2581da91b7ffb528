// Functions, conversions, reductions and moves, as nodes of a subgraph.
#include <cfloat>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/subgraph.h"

#if LF_XNN_CURRENT
namespace lanefuzz::xnnpack {
namespace {

// A result is within the larger of two errors, for arguments in a range.
struct Tolerance {
  double absolute = 0, relative = 0, min = 0, max = 0;
};

struct UnaryFunction {
  const char* name;
  recorder::Named<xnn_unary_operator> kind;
  Tolerance single, half;  // bf16 has the second too
};

// From the library's own test, test/unary-ops.h, which draws no argument beyond a million. Where
// that gives f16 the tolerance of f32, it compares with a result that it has rounded to f16.
constexpr double kEpsilon = FLT_EPSILON;
constexpr Tolerance kPositiveHalf = {1e-4, 5e-3, 1e-3, 10};
constexpr UnaryFunction kUnaryFunctions[] = {
    {"abs", LF_NAMED(xnn_unary_abs)},
    {"negate", LF_NAMED(xnn_unary_negate)},
    {"sign", LF_NAMED(xnn_unary_sign)},
    {"leaky_relu", LF_NAMED(xnn_unary_leaky_relu), {}, {1e-4, 1e-3}},
    {"clamp", LF_NAMED(xnn_unary_clamp)},
    {"square", LF_NAMED(xnn_unary_square)},
    {"floor", LF_NAMED(xnn_unary_floor)},
    {"ceil", LF_NAMED(xnn_unary_ceiling)},
    {"round", LF_NAMED(xnn_unary_bankers_rounding)},
    {"sin", LF_NAMED(xnn_unary_sine), {1e-6, 0, -10, 10}, {1e-6, 0, -10, 10}},
    {"cos", LF_NAMED(xnn_unary_cosine), {1e-6, 0, -10, 10}, {1e-6, 0, -10, 10}},
    {"sqrt", LF_NAMED(xnn_unary_square_root), {0, 2.5 * kEpsilon, kEpsilon, 1e6}, kPositiveHalf},
    {"rsqrt",
     LF_NAMED(xnn_unary_reciprocal_square_root),
     {0, 4 * kEpsilon, kEpsilon, 1e6},
     kPositiveHalf},
    {"cbrt", LF_NAMED(xnn_unary_cube_root), {0, 2.5 * kEpsilon, kEpsilon, 1e6}, kPositiveHalf},
    {"exp",
     LF_NAMED(xnn_unary_exp),
     {2 * kEpsilon, 6 * kEpsilon, -10, 10},
     {2 * kEpsilon, 6 * kEpsilon, -10, 10}},
    {"log",
     LF_NAMED(xnn_unary_log),
     {2 * kEpsilon, 6 * kEpsilon, kEpsilon, 1000},
     {2 * kEpsilon, 6 * kEpsilon, kEpsilon, 1000}},
    {"tanh", LF_NAMED(xnn_unary_tanh), {0, 4 * kEpsilon, -10, 10}, {1e-4, 5e-3, -5, 5}},
    {"sigmoid", LF_NAMED(xnn_unary_sigmoid), {5e-6, 1e-5, -125, 125}, {1e-4, 5e-3, -25, 25}},
    {"hardswish", LF_NAMED(xnn_unary_hardswish), {5e-6, 1e-5, -4, 4}, {1e-3, 1e-2, -4, 4}},
    {"elu", LF_NAMED(xnn_unary_elu), {5e-6, 1e-5, -20, 20}, {1e-4, 5e-3, -9, 9}},
    {"gelu",
     LF_NAMED(xnn_unary_gelu),
     {10 * kEpsilon, 5 * kEpsilon, -10, 10},
     {10 * kEpsilon, 5 * kEpsilon, -10, 10}},
};

void UnaryNode(Subgraph& g, recorder::Named<xnn_unary_operator> kind) {
  // The members of the union all start with the same float.
  const bool has_alpha = kind.value == xnn_unary_elu || kind.value == xnn_unary_leaky_relu;
  const float first = has_alpha ? Real(g.call, "alpha") : g.Min(), second = g.Max();
  const xnn_unary_params params = {.clamp = {first, second}};
  const recorder::Term<const xnn_unary_params*> given(&params, "&(union xnn_unary_params){{",
                                                      recorder::SpellList(first, second), "}}");
  const uint32_t input = g.Input();
  g.Define(LF_NAMED(xnn_define_unary), kind, given, input, g.Output(), 0);
}

void AddUnaryNodes() {
  for (const UnaryFunction& f : kUnaryFunctions) {
    for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16}) {
      const Tolerance& t = type == LF_TYPE_F32 ? f.single : f.half;
      AddNode({"unary",
               type,
               f.name,
               recorder::Join({"function == ", f.name, " and empty <= 1"}),
               {.tiles = "output.c=16 output.c=40",
                .relative_error = t.relative,
                .absolute_error = t.absolute,
                .argument_min = t.min,
                .argument_max = t.max,
                .ties = LF_TIES_EVEN}},
              [&f](Subgraph& g) { UnaryNode(g, f.kind); });
    }
  }
}

// Between f16 and qs8, a scale is rounded to f16. A ratio
// of scales is rounded to eight binary places. See the `cvt` functions of src/microparams-init.c.
double ErrorOfScale(std::string_view from, std::string_view to) {
  if (from == "qs8" && to == "f16") return 0x1p-11;
  if (from == "f16" && to == "qs8") return kErrorOfF16Quantizer;
  return from == to ? 255 * 0x1p-9 : 0;
}

void AddConversionNodes() {
  constexpr std::string_view kFormats[] = {"f32", "f16", "bf16", "qs8", "qu8"};
  const auto choice = [](std::string_view format) { return format == "f32" ? "auto" : format; };
  for (const std::string_view to : kFormats) {
    for (const std::string_view from : kFormats) {
      if (from == to && !from.starts_with('q')) continue;
      AddNode({.op = "convert",
               .suffix = recorder::Join({"from-", from}),
               .domain = recorder::Join({"empty <= 1 and input_type == ", choice(from),
                                         " and output_type == ", choice(to)}),
               .contract = {.tiles = "output.c=16 output.c=32",
                            .extra_error = ErrorOfScale(from, to),
                            .truncates = to == "bf16"},
               .format = std::string(to)},
              [](Subgraph& g) { UnaryNode(g, LF_NAMED(xnn_unary_convert)); });
    }
  }
}

void BinaryNode(Subgraph& g, recorder::Named<xnn_binary_operator> kind) {
  const xnn_binary_params params = {g.Min(), g.Max()};
  const recorder::Term<const xnn_binary_params*> given(&params, "&(struct xnn_binary_params){",
                                                       recorder::SpellList(g.Min(), g.Max()), "}");
  const uint32_t first = g.Input(), second = g.Input("input2");
  g.Define(LF_NAMED(xnn_define_binary), kind, given, first, second, g.Output(), 0);
}

void SoftmaxNode(Subgraph& g) {
  const uint32_t input = g.Input();
  g.Define(LF_NAMED(xnn_define_softmax), input, g.Output(), 0);
}

// In the order of the field's choices.
constexpr recorder::Named<xnn_reduce_operator> kReductions[] = {
    LF_NAMED(xnn_reduce_sum), LF_NAMED(xnn_reduce_mean),
#if LF_XNN_AFTER_2024
    LF_NAMED(xnn_reduce_max), LF_NAMED(xnn_reduce_min)
#endif
};

void ReduceNode(Subgraph& g) {
  const Dims axes = ReducedAxes(g.call);
  const uint32_t input = g.Input();
  g.Define(LF_NAMED(xnn_define_static_reduce),
           kReductions[static_cast<int>(Real(g.call, "function"))], axes.size(),
           LF_ARRAY(size_t, axes), input, g.Output(), LF_NAMED(XNN_FLAG_KEEP_DIMS));
}

void TransposeNode(Subgraph& g) {
  const double* permutation = lf_find_field(g.call.params, "axes")->value;
  const Dims axes(permutation, permutation + g.call.input->rank);
  const uint32_t input = g.Input();
  g.Define(LF_NAMED(xnn_define_static_transpose), axes.size(), LF_ARRAY(size_t, axes), input,
           g.Output(), 0);
}

void ConcatNode(Subgraph& g) {
  const uint32_t first = g.Input(), second = g.Input("input2");
  g.Define(LF_NAMED(xnn_define_concatenate2), static_cast<int32_t>(Real(g.call, "axis")), first,
           second, g.Output(), 0);
}

}  // namespace

void AddTensorNodes() {
  AddUnaryNodes();
  AddConversionNodes();
  const lf_contract row = {.tiles = "output.c=16"};
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16, LF_TYPE_QU8, LF_TYPE_QS8}) {
    AddNode({"add", type, "", "", row},
            [](Subgraph& g) { BinaryNode(g, LF_NAMED(xnn_binary_add)); });
    AddNode({"mul", type, "", "", row},
            [](Subgraph& g) { BinaryNode(g, LF_NAMED(xnn_binary_multiply)); });
    AddNode({"transpose", type, "", "empty <= 1", {.tiles = "output.c=32 input.c=32"}},
            TransposeNode);
    AddNode({"concat", type, "", "empty <= 1", row}, ConcatNode);
  }
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16}) {
    AddNode({"softmax",
             type,
             "",
             "output_min == none and output_max == none",
             {.tiles = "output.c=20 output.c=16"}},
            SoftmaxNode);
    AddNode({"reduce",
             type,
             "",
             LF_XNN_AFTER_2024 ? "empty <= 1" : "function <= mean and empty <= 1",
             {.tiles = "input.c=32 input.c=64 reduced=7", .scales_partial_sums = true}},
            ReduceNode);
  }
}

}  // namespace lanefuzz::xnnpack
#endif
