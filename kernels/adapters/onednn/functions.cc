// unary, reduce and norm.
#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"

#if DNNL_VERSION_MAJOR >= 3
namespace lanefuzz::onednn {
namespace {

// The library's own test allows these, as a relative error or, near zero, an absolute one:
// `get_eltwise_threshold` in tests/benchdnn/eltwise/eltwise.cpp.
constexpr double kSimple = 4e-6, kComplex = 4e-5;
// Without FMA, exp rounds n * ln 2, which is under 128, before it subtracts that from x.
constexpr double kRangeReduction = 0x1p-18;

struct Function {
  const char* name;
  Algorithm algorithm;
  double error = 0;
  float alpha = 0, beta = 0;  // unless the case has its own
};

constexpr Function kFunctions[] = {
    {"abs", LF_NAMED(dnnl_eltwise_abs)},
    {"negate", LF_NAMED(dnnl_eltwise_linear), 0, -1},
    {"relu", LF_NAMED(dnnl_eltwise_relu)},
    {"leaky_relu", LF_NAMED(dnnl_eltwise_relu)},
    {"clamp", LF_NAMED(dnnl_eltwise_clip)},
    {"scale", LF_NAMED(dnnl_eltwise_linear)},
    {"square", LF_NAMED(dnnl_eltwise_square)},
    {"round", LF_NAMED(dnnl_eltwise_round)},
    {"sqrt", LF_NAMED(dnnl_eltwise_sqrt)},
    {"exp", LF_NAMED(dnnl_eltwise_exp), kSimple + kRangeReduction},
    {"log", LF_NAMED(dnnl_eltwise_log), kComplex},
    {"tanh", LF_NAMED(dnnl_eltwise_tanh), kComplex},
    {"sigmoid", LF_NAMED(dnnl_eltwise_logistic), kSimple},
    {"hardsigmoid", LF_NAMED(dnnl_eltwise_hardsigmoid), kSimple, 1 / 6.0F, 0.5F},
    {"hardswish", LF_NAMED(dnnl_eltwise_hardswish), kSimple, 1 / 6.0F, 0.5F},
    {"elu", LF_NAMED(dnnl_eltwise_elu), kComplex},
    {"softplus", LF_NAMED(dnnl_eltwise_soft_relu), kComplex, 1},
    {"silu", LF_NAMED(dnnl_eltwise_swish), kComplex, 1},
    {"gelu", LF_NAMED(dnnl_eltwise_gelu_erf), kSimple},
    {"gelu_tanh", LF_NAMED(dnnl_eltwise_gelu_tanh), kComplex},
    {"gelu_quick", LF_NAMED(dnnl_eltwise_swish), kComplex, 1.702F},
};

void Unary(Translation& t, Function f) {
  const auto is = [&](const char* name) { return Is(t.call, "function", name); };
  if (is("leaky_relu") || is("elu") || is("scale")) f.alpha = Real(t.call, "alpha");
  if (is("scale")) f.beta = Real(t.call, "beta");
  if (is("clamp")) f.alpha = t.params.output_min, f.beta = t.params.output_max;
  const Buffer input = t.Tensor(*t.call.input), output = t.Tensor(*t.call.output);
  t.Describe(kEltwise, LF_NAMED(dnnl_forward_inference), f.algorithm, input.desc, output.desc,
             f.alpha, f.beta);
  t.Execute(input, output);
}

void Reduce(Translation& t) {
  // In the order of the field's choices.
  constexpr Algorithm kAlgorithms[] = {LF_NAMED(dnnl_reduction_sum), LF_NAMED(dnnl_reduction_mean),
                                       LF_NAMED(dnnl_reduction_max), LF_NAMED(dnnl_reduction_min)};
  const Buffer input = t.Tensor(*t.call.input), output = t.Tensor(*t.call.output);
  t.Describe(kReduction, kAlgorithms[static_cast<int>(Real(t.call, "function"))], input.desc,
             output.desc,
             /*p=*/0.0F, /*eps=*/0.0F);
  t.Execute(input, output);
}

void Norm(Translation& t, Term<int> flags) {
  const Buffer input = t.Tensor(*t.call.input), output = t.Tensor(*t.call.output);
  const auto bind = [&](const char* operand, const Argument& tensor, const Term<int>& flag) {
    const lf_tensor* given = lf_operand(&t.call, operand);
    if (given == nullptr) return;
    flags = flags | flag;
    t.primitive.Bind(tensor, t.Tensor(*given));
  };
  bind("gamma", LF_NAMED(DNNL_ARG_SCALE), LF_NAMED(dnnl_use_scale));
  bind("beta", LF_NAMED(DNNL_ARG_SHIFT), LF_NAMED(dnnl_use_shift));
  if (Is(t.call, "function", "group")) {
    t.Describe(kGroupNorm, LF_NAMED(dnnl_forward_inference), input.desc, output.desc,
               t.params.groups, Real(t.call, "epsilon"), flags);
  } else {
    t.Describe(kLayerNorm, LF_NAMED(dnnl_forward_inference), input.desc, output.desc,
               /*stat_desc=*/nullptr, Real(t.call, "epsilon"), flags);
  }
  t.Execute(input, output);
}

}  // namespace

void AddFunctionRows(std::vector<Row>& rows) {
  for (const Function& f : kFunctions) {
    rows.push_back({.op = "unary",
                    .compute = [&f](Translation& t) { Unary(t, f); },
                    .suffix = f.name,
                    .domain = recorder::Join({"function == ", f.name, " and ", kAnyView}),
                    .contract = {.tiles = "output.c=8 output.c=16",
                                 .relative_error = f.error,
                                 .absolute_error = f.error,
                                 .ties = LF_TIES_EVEN}});
  }
  rows.push_back({.op = "reduce",
                  .compute = Reduce,
                  .domain = kAnyView,
                  .contract = {.tiles = "input.c=8 input.c=16"}});
  const auto add_norm = [&](const char* function, const Term<int>& flags) {
    rows.push_back({.op = "norm",
                    .compute = [flags](Translation& t) { Norm(t, flags); },
                    .suffix = function,
                    .domain = recorder::Join(
                        {"function == ", function, " and affine <= gamma_beta and ", kAnyView}),
                    .contract = {.tiles = "output.c=8 output.c=16"}});
  };
  add_norm("layer", 0);
  add_norm("group", 0);
#if DNNL_VERSION_MINOR >= 9
  add_norm("rms", LF_NAMED(dnnl_rms_norm));
#endif
}

}  // namespace lanefuzz::onednn
#endif
