// unary. ggml states no accuracy for a function, so each contract is that of its formula in
// src/ggml-cpu/unary-ops.cpp or vec.h. expf, logf, sinf, cosf and erff are good to 2u, and tanhf to
// 4u, by the manual of the GNU C library. The vector exponential is good to 4u, by vec.h.
#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::ggml {
namespace {

constexpr double kU = 0x1p-24;
// What 1 / (1 + exp(-x)) may lose where the exponential overflows.
constexpr double kLeastNormal = 0x1p-126;

using OfOne = ggml_tensor*(ggml_context*, ggml_tensor*);
template <typename... More>
using OfOneWith = ggml_tensor*(ggml_context*, ggml_tensor*, More...);

struct Function {
  const char* name;
  const char* plain;  // ggml_PLAIN, which most often has a form ggml_PLAIN_inplace
  const char* gated;  // ggml_GATED, ggml_GATED_swapped and ggml_GATED_split
  lf_contract contract{};
  const char* conditions = "";
  // For one with parameters. It gets the name of the library's function, and the input.
  Tensor (*apply)(Graph&, const std::string&, const Tensor&) = nullptr;
};

bool IsInPlace(const Graph& g) { return g.call().output->data == g.call().input->data; }

// Calls the library's function of that name.
template <typename... Parameters>
Tensor Apply(Graph& g, const std::string& name, const Tensor& x, const Parameters&... parameters) {
  using Signature = OfOneWith<std::decay_t<decltype(recorder::ValueOf(parameters))>...>;
  return Keep("result", Find<Signature>(name), g.context(), x, parameters...);
}

std::string WithPlace(const Graph& g, const std::string& name) {
  return IsInPlace(g) ? name + "_inplace" : name;
}

Tensor Gate(Graph& g) {
  return Is(g.call(), "gate", "input2") ? g.View(*g.call().input2) : Tensor(nullptr, "NULL");
}

Tensor LeakyRelu(Graph& g, const std::string& name, const Tensor& x) {
  RequireAsserted(ggml_is_contiguous_1(x.value), "ggml_is_contiguous_1(src0)");
  return Apply(g, name, x, Real(g.call(), "alpha"), IsInPlace(g));
}

Tensor Clamp(Graph& g, const std::string& name, const Tensor& x) {
  Find<OfOne>(name + "_inplace");  // before it had this form, it always overwrote its input
  return Apply(g, WithPlace(g, name), x, g.params().output_min, g.params().output_max);
}

Tensor Scale(Graph& g, const std::string& name, const Tensor& x) {
  if (Real(g.call(), "beta") == 0) return Apply(g, WithPlace(g, name), x, Real(g.call(), "alpha"));
  return Apply(g, WithPlace(g, name + "_bias"), x, Real(g.call(), "alpha"), Real(g.call(), "beta"));
}

Tensor Xielu(Graph& g, const std::string& name, const Tensor& x) {
  return Apply(g, name, x, Real(g.call(), "alpha"), Real(g.call(), "gamma"), Real(g.call(), "beta"),
               Real(g.call(), "epsilon"));
}

Tensor SwigluOai(Graph& g, const std::string& name, const Tensor& x) {
  return Apply(g, name, x, Gate(g), Real(g.call(), "alpha"), Real(g.call(), "limit"));
}

Tensor SwigluClamp(Graph& g, const std::string& name, const Tensor& x) {
  return Apply(g, name, x, Gate(g), Real(g.call(), "limit"));
}

constexpr lf_contract Within(double relative, double absolute = 0, double of_argument = 0) {
  return {.relative_error = relative * kU,
          .absolute_error = absolute * kU,
          .argument_error = of_argument * kU};
}

// It is looked up in a table of every f16.
constexpr lf_contract Tabled(lf_contract contract) {
  contract.argument_rounding = contract.result_rounding = LF_NARROW_F16;
  return contract;
}

constexpr char kNotInPlace[] = " and in_place == no";
constexpr char kUnswappedGate[] = " and in_place == no and gate <= second_half";
constexpr double kOverflow = kLeastNormal / kU;

// A count of u includes the rounding to f32, which is not the last one in a narrower type.
constexpr Function kFunctions[] = {
    {"abs", "abs"},
    {"negate", "neg"},
    {"sign", "sgn"},
    {"step", "step"},
    {"relu", "relu", "reglu"},
    {"leaky_relu", "leaky_relu", nullptr, Within(1), "", LeakyRelu},
    {"clamp", "clamp", nullptr, {}, "", Clamp},
    {"scale", "scale", nullptr, Within(1), "", Scale},
    {"square", "sqr"},
    {"floor", "floor"},
    {"ceil", "ceil"},
    {"trunc", "trunc"},
    {"round", "round", nullptr, {.ties = LF_TIES_AWAY}},
    {"sin", "sin", nullptr, Within(2)},
    {"cos", "cos", nullptr, Within(2)},
    {"sqrt", "sqrt", nullptr, Within(1)},
    {"exp", "exp", nullptr, Within(2)},
    {"expm1", "expm1", nullptr, Within(3, 2)},  // exp(x) - 1
    {"log", "log", nullptr, Within(2)},
    {"tanh", "tanh", nullptr, Within(4)},
    {"sigmoid", "sigmoid", nullptr, Within(4, kOverflow)},
    {"hardsigmoid", "hardsigmoid", nullptr, Within(2), kNotInPlace},
    {"hardswish", "hardswish", nullptr, Within(3), kNotInPlace},
    {"elu", "elu", nullptr, Within(2), " and alpha == 1"},
    {"softplus", "softplus", nullptr, Within(2, 3)},  // log(1 + exp(x))
    {"silu", "silu", "swiglu", Within(7, 0, kOverflow)},
    {"gelu", "gelu_erf", "geglu_erf", Within(3, 0, 1.5)},       // x / 2 * (1 + erf)
    {"gelu_tanh", "gelu", "geglu", Tabled(Within(3, 0, 2.5))},  // x / 2 * (1 + tanh)
    {"gelu_quick", "gelu_quick", "geglu_quick", Tabled(Within(6, 0, 0.5))},
    // Each curvature goes through that softplus, whose 3u is 24u of its value at -2.
    {"xielu", "xielu", nullptr, Within(32), " and in_place == no and alpha >= -2 and gamma >= -2",
     Xielu},
    {"swiglu_oai", nullptr, "swiglu_oai", Within(6, 0, 0.25), kUnswappedGate, SwigluOai},
    {"swiglu_clamp", nullptr, "swiglu_clamp", Within(5, 0, kOverflow), kUnswappedGate, SwigluClamp},
};

Tensor Applied(Graph& g, const Function& function, const std::string& name) {
  const Tensor x = g.View(*g.call().input);
  if (function.apply != nullptr) return function.apply(g, name, x);
  if (Is(g.call(), "gate", "input2")) return Apply(g, name + "_split", x, Gate(g));
  return Apply(g, Is(g.call(), "gate", "first_half") ? name + "_swapped" : WithPlace(g, name), x);
}

void AddFunction(const Function& function, const char* stem, const char* suffix,
                 const char* conditions) {
  if (stem == nullptr) return;
  const std::string name = recorder::Join({"ggml_", stem});
  if (Address(name) == nullptr) return;
  Row row = {.op = "unary",
             .suffix = recorder::Join({function.name, suffix}),
             .types = {LF_TYPE_F32, LF_TYPE_F16},
             .compute = [&function, name](Graph& g) { g.Compute(Applied(g, function, name)); },
             .domain = recorder::Join({"function == ", function.name, " and ", kAnyView, conditions,
                                       function.conditions}),
             .contract = function.contract};
  row.contract.tiles = "output.c=16";
  Add(row);
  row.types = {LF_TYPE_BF16};
  row.contract.argument_rounding = row.contract.result_rounding = LF_NARROW_NONE;
  Add(row);
}

}  // namespace

void AddFunctionKernels() {
  for (const Function& function : kFunctions) {
    AddFunction(function, function.plain, "", "");
    AddFunction(function, function.gated, "-gated",
                " and gate >= input2 and input2_order <= 5 and in_place == no");
  }
}

}  // namespace lanefuzz::ggml
