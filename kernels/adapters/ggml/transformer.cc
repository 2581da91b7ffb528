// norm, softmax, rope and attention. The contracts are read from src/ggml-cpu/ops.cpp.
#include <cmath>
#include <cstring>

#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/ggml/newer.h"
#include "kernels/adapters/tensors.h"

namespace lanefuzz::ggml {
namespace transformer {
namespace {

// Null if the case lacks the operand.
Tensor Optional(Graph& g, const char* operand) {
  const lf_tensor* tensor = lf_operand(&g.call(), operand);
  return tensor != nullptr ? g.View(*tensor) : Tensor(nullptr, "NULL");
}

void RequireFunction(bool exists, const char* name) {
  if (!exists) throw Declined{std::string("this version has no ") + name};
}
#define REQUIRE_FUNCTION(name) RequireFunction(&(name) != nullptr, #name)

// As NODE, but by ggml_FUNCTION_inplace if the case's output overwrites its input.
#define NODE_OR_IN_PLACE(graph, function, ...)                                            \
  (Is((graph).call(), "in_place", "input") ? NODE(graph, function##_inplace, __VA_ARGS__) \
                                           : NODE(graph, function, __VA_ARGS__))

// ggml_group_norm takes [batch, channel, y, x].
Axes GroupAxes(const lf_tensor& tensor) {
  Axes axes = Reversed(tensor);
  while (axes.size() < GGML_MAX_DIMS) axes.insert(axes.end() - 2, kUnit);
  return axes;
}

Tensor Normalized(Graph& g, const Tensor& x) {
  const float epsilon = Real(g.call(), "epsilon");
  if (Is(g.call(), "function", "layer")) return NODE_OR_IN_PLACE(g, norm, x, epsilon);
  if (Is(g.call(), "function", "rms")) return NODE_OR_IN_PLACE(g, rms_norm, x, epsilon);
  if (Is(g.call(), "function", "l2")) return NODE_OR_IN_PLACE(g, l2_norm, x, epsilon);
  return NODE_OR_IN_PLACE(g, group_norm, x, g.params().groups, epsilon);
}

// Gamma and beta are nodes of their own, as in llama.cpp. The backend fuses some of them.
void Norm(Graph& g) {
  const lf_tensor& input = *g.call().input;
  const bool by_group = Is(g.call(), "function", "group");
  const Axes axes = by_group ? GroupAxes(input) : Reversed(input);
  const Axes along_channels = by_group ? Axes{kUnit, kUnit, 0} : Axes{0};
  Tensor y = Normalized(g, g.View(input, axes));
  if (const lf_tensor* gamma = lf_operand(&g.call(), "gamma")) {
    const Tensor factors = g.View(*gamma, along_channels);
    y = NODE(g, mul, y, factors);
  }
  if (const lf_tensor* beta = lf_operand(&g.call(), "beta")) {
    const Tensor terms = g.View(*beta, along_channels);
    y = NODE(g, add, y, terms);
  }
  g.Compute(y, axes);
}

// ggml takes a mask only if it is contiguous.
Tensor DenseMask(Graph& g) {
  const Tensor mask = Optional(g, "mask");
  return mask.value != nullptr ? g.Dense(mask) : mask;
}

void Softmax(Graph& g) {
  if (Is(g.call(), "in_place", "input")) REQUIRE_FUNCTION(ggml_soft_max_ext_inplace);
  const Tensor x = g.Dense(g.View(*g.call().input)), mask = DenseMask(g);
  const Tensor y = NODE_OR_IN_PLACE(g, soft_max_ext, x, mask, Real(g.call(), "scale"),
                                    Real(g.call(), "max_bias"));
  if (const Tensor sinks = Optional(g, "sinks"); sinks.value != nullptr) {
    REQUIRE_FUNCTION(ggml_soft_max_add_sinks);
    LF_CALL(ggml_soft_max_add_sinks, y, sinks);
  }
  g.Compute(y);
}

void Rope(Graph& g) {
  const Tensor x = g.View(*g.call().input), positions = Optional(g, "positions"),
               factors = Optional(g, "factors");
  const auto rotary_dim = static_cast<int>(Real(g.call(), "rotary_dim"));
  const auto offset = static_cast<int>(Real(g.call(), "rotary_offset"));
  const int turning = rotary_dim != 0 ? rotary_dim : static_cast<int>(x.value->ne[0]);
  const int mode = Is(g.call(), "pairing", "halves") ? GGML_ROPE_TYPE_NEOX : 0;
  // The zeros turn YaRN off.
  const Tensor y =
      NODE_OR_IN_PLACE(g, rope_ext, x, positions, factors, turning, mode, 0, Real(g.call(), "base"),
                       Real(g.call(), "frequency_scale"), 0.0F, Real(g.call(), "gain"), 0.0F, 0.0F);
  if (offset != 0) {
    REQUIRE_FUNCTION(ggml_rope_set_offset);
    LF_CALL(ggml_rope_set_offset, y, offset);
  }
  g.Compute(y);
}

bool FitsInHalves(const ggml_tensor& floats) {
  for (int64_t i = 0; i < ggml_nelements(&floats); ++i) {
    const char* at = static_cast<const char*>(floats.data);
    for (int64_t d = 0, rest = i; d < GGML_MAX_DIMS; rest /= floats.ne[d++])
      at += rest % floats.ne[d] * floats.nb[d];
    float value = 0;
    std::memcpy(&value, at, sizeof value);
    if (ggml_fp16_to_fp32(ggml_fp32_to_fp16(value)) != value && !std::isnan(value)) return false;
  }
  return true;
}

// The mask of attention must be f16, so llama.cpp casts its own.
Tensor HalfMask(Graph& g) {
  const lf_tensor* given = lf_operand(&g.call(), "mask");
  if (given == nullptr || given->element == LF_F16) return DenseMask(g);
  const Tensor mask = g.View(*given);
  if (!FitsInHalves(*mask.value)) throw Declined{"the mask has a value that f16 lacks"};
  return NODE(g, cast, mask, LF_NAMED(GGML_TYPE_F16));
}

Tensor Attended(Graph& g) {
  const auto by_head = [&](const char* operand) {
    return g.View(*lf_operand(&g.call(), operand), {3, 1, 2, 0});
  };
  const Tensor query = by_head("query"), key = by_head("key"), value = by_head("value"),
               mask = HalfMask(g);
  const float scale = Real(g.call(), "scale") != 0
                          ? Real(g.call(), "scale")
                          : 1 / std::sqrt(static_cast<float>(query.value->ne[0]));
  Tensor y = NODE(g, flash_attn_ext, query, key, value, mask, scale, Real(g.call(), "max_bias"),
                  Real(g.call(), "softcap"));
  if (const Tensor sinks = Optional(g, "sinks"); sinks.value != nullptr) {
    REQUIRE_FUNCTION(ggml_flash_attn_ext_add_sinks);
    LF_CALL(ggml_flash_attn_ext_add_sinks, y, sinks);
  }
  return y;
}

// ggml.h: GGML_PREC_F32 "requires accumulation of the results in F32".
void AttendWithF32Sums(Graph& g) {
  REQUIRE_FUNCTION(ggml_prec_set_acc);
  const Tensor y = Attended(g);
  if (!LF_CALL(ggml_prec_set_acc, y, LF_NAMED(GGML_PREC_F32)))
    throw Declined{"ggml_prec_set_acc refuses attention"};
  g.Compute(y);
}

// A query is rounded to the `vec_dot_type` of the keys, in src/ggml-cpu/ggml-cpu.c.
struct Cache {
  std::string key, value;
  lf_input_rounding query_rounding;
};

Row AttentionOver(const Cache& cache) {
  const auto field_value = [](const std::string& format) {
    return format == "f32" ? "auto" : format;
  };
  return {.op = "attention",
          .suffix = cache.key == cache.value ? cache.key : cache.key + "-" + cache.value,
          .compute = [](Graph& g) { g.Compute(Attended(g)); },
          .domain = "key_type == " + field_value(cache.key) +
                    " and value_type == " + field_value(cache.value) +
                    " and mask_type <= f16 and value_size >= 0 and softcap >= 0 and max_bias >= 0"
                    " and sinks <= true and empty <= 1",
          .contract = {
              .tiles = "queries=64 keys=64 output.c=16",
              // vdpbf16ps does.
              .flushes_denormals = cache.key == "bf16" && HasFeature("AVX512_BF16"),
              .input_rounding = cache.query_rounding,
              .masked_row = LF_MASKED_ROW_ZERO,
              .value_accumulator = cache.value == "f16" ? LF_ACCUMULATE_F16 : LF_ACCUMULATE_F32}};
}

void AddAttentionKernels() {
  const Cache halves = {"f16", "f16", LF_INPUT_F16};
  // The types that llama.cpp offers for its cache.
  for (const Cache& cache : {halves,
                             {"f32", "f32", LF_INPUT_EXACT},
                             {"bf16", "bf16", LF_INPUT_BF16},
                             {"q8_0", "q8_0", LF_INPUT_Q8_0},
                             {"q4_0", "q4_0", LF_INPUT_Q8_0},
                             {"q5_0", "q5_0", LF_INPUT_Q8_0},
                             {"iq4_nl", "iq4_nl", LF_INPUT_Q8_0},
                             {"q4_1", "q4_1", LF_INPUT_Q8_1},
                             {"q5_1", "q5_1", LF_INPUT_Q8_1},
                             {"q8_0", "f16", LF_INPUT_Q8_0}})
    Add(AttentionOver(cache));
  Row precise = AttentionOver(halves);
  precise.suffix += "-f32acc";
  precise.compute = AttendWithF32Sums;
  precise.contract.value_accumulator = LF_ACCUMULATE_F32;
  Add(std::move(precise));
}

}  // namespace
}  // namespace transformer

void AddTransformerKernels() {
  Add({.op = "norm",
       .compute = transformer::Norm,
       .domain = kAnyView + " and affine <= gamma_beta",
       .contract = {.tiles = "output.c=16"}});
  // A wholly masked row has a maximum of -inf, which is subtracted from -inf.
  Add({.op = "softmax",
       .compute = transformer::Softmax,
       .domain = "scale >= 0 and mask <= arbitrary and mask_type <= f16 and max_bias >= 0 and "
                 "sinks <= true and in_place <= input and output_min == none and "
                 "output_max == none",
       .contract = {
           .tiles = "output.c=16", .nan = LF_NAN_PROPAGATE, .masked_row = LF_MASKED_ROW_NAN}});
  Add({.op = "rope",
       .types = {LF_TYPE_F32, LF_TYPE_F16},
       .compute = transformer::Rope,
       .domain = "rotary_offset >= 0 and frequency_factors <= true and frequency_scale >= 0 and "
                 "gain >= 0 and input_order <= 5 and empty <= 1",
       .contract = {.nan = LF_NAN_PROPAGATE}});
  transformer::AddAttentionKernels();
}

}  // namespace lanefuzz::ggml
