// fully_connected and matmul.
#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/ggml/packing.h"

namespace lanefuzz::ggml {
namespace {

// Of input and output. Those of fully_connected are channels, and then the axes of pixels that have
// more than one, so that any of them gives rows.
Axes RowAxes(const lf_call& call) {
  Axes axes = Reversed(*call.input);
  if (call.weights->rank == call.input->rank) return axes;
  std::erase_if(axes, [&](int axis) { return axis != 3 && call.input->shape[axis] == 1; });
  axes.resize(GGML_MAX_DIMS, kUnit);
  return axes;
}

Axes WithFirstTwoSwapped(Axes axes) {
  std::swap(axes[0], axes[1]);
  return axes;
}

void FinishRows(Graph& g, const Tensor& sums, const Axes& axes) {
  g.Compute(g.Clamped(g.WithBias(sums, 0)), axes);
}

Tensor Multiplied(Graph& g, const std::optional<Packing>& packing, const auto& multiply) {
  NoteDecoder(*g.call().weights);
  return packing ? WithPackedWeights(g, *packing, multiply) : multiply(g.View(*g.call().weights));
}

void MulMat(Graph& g, const std::optional<Packing>& packing) {
  const Axes axes = RowAxes(g.call());
  const Tensor input = g.View(*g.call().input, axes);
  const auto multiply = [&](const Tensor& weights) { return NODE(g, mul_mat, weights, input); };
  FinishRows(g, Multiplied(g, packing, multiply), axes);
}

// A mixture of experts in which each matrix is an expert, and each row a token that uses them all.
void MulMatOfExperts(Graph& g, const std::optional<Packing>& packing) {
  const size_t experts = g.call().output->shape[0], tokens = g.call().output->shape[1];
  if (g.call().weights->shape[0] != experts) throw Declined{"a token uses an expert only once"};
  const Axes axes = {2, 0, 1};
  const Tensor input = g.View(*g.call().input, axes), routes = g.Counting(experts, tokens);
  const auto multiply = [&](const Tensor& weights) {
    return NODE(g, mul_mat_id, weights, input, routes);
  };
  FinishRows(g, Multiplied(g, packing, multiply), axes);
}

// For weights whose output channel is innermost.
void OutProd(Graph& g) {
  const Axes axes = RowAxes(g.call());
  const lf_tensor& given = *g.call().weights;
  const Tensor weights = g.View(given, WithFirstTwoSwapped(Reversed(given))),
               input = g.View(*g.call().input, WithFirstTwoSwapped(axes));
  FinishRows(g, NODE(g, out_prod, weights, input), axes);
}

std::string WeightsAre(std::string_view format) {
  return recorder::Join({"weight_type == ", format == "f32" ? "auto" : format});
}

lf_contract ProductContract(const WeightFormat& format) {
  return {.tiles = format.terms_per_addition > 0 ? "output.c=16 rows=16"
                                                 : "input.c=64 output.c=16 rows=16",
          .flushes_denormals = format.input_rounding == LF_INPUT_BF16 && FlushesBf16(),
          .ties = format.input_rounding == LF_INPUT_Q8_K ? LF_TIES_EVEN : LF_TIES_EITHER,
          .input_rounding = format.input_rounding,
          .terms_per_addition = format.terms_per_addition};
}

// Conditions on fully_connected, on matmul, and on a matmul of experts.
struct Domains {
  std::string rows, matrices, experts;
};

const std::string kBatches = " and broadcast <= groups and bias <= true and " + FourAxes("shape") +
                             " and " + FourAxes("shape2");

// The rest is refused: "we don't support permuted src0 or src1" in src/ggml-cpu/ggml-cpu.c.
const std::string kRowsAlongK = kBatches + " and order <= mbk and order2 >= nk";
const std::string kThreeAxes =
    " and shape.1 >= 1 and shape.2 >= 1 and shape.3 == 0 and shape2.1 >= 1 and shape2.2 >= 1 and "
    "shape2.3 == 0";
const std::string kUntransposed = " and transposed_weights == false";

// A packing takes dense weights, with whole tiles of output channels. See each `supports_op` in
// src/ggml-cpu/repack.cpp and amx/amx.cpp.
Domains DomainsOf(const std::optional<Packing>& packing) {
  if (!packing) return {kUntransposed, kRowsAlongK + " and empty <= 1", kRowsAlongK + kThreeAxes};
  const std::string dense =
      kRowsAlongK + " and order2 == nk and weight_stride == dense and weight_batch_stride == dense";
  if (packing->is_amx) {
    return {kUntransposed + " and output_channels % 32 == 0",
            dense + " and shape2.1 % 32 == 0 and shape2.2 % 32 == 0 and shape2.3 == 0", ""};
  }
  return {kUntransposed + " and output_channels % 8 == 0",
          dense + " and shape2.1 % 8 == 0 and shape2.1 >= 8 and shape2.2 == 0 and shape2.3 == 0",
          dense + kThreeAxes + " and shape2.2 % 8 == 0"};
}

// The code that routes tokens is the same for every format but for three paths: by dot products,
// tiled, and packed.
bool StandsForExperts(std::string_view format) {
  return format == "f16" || format == "q4_k" || format == "mxfp4";
}

void AddProducts(const WeightFormat& format, const std::optional<Packing>& packing) {
  const Domains domains = DomainsOf(packing);
  Row row = {.suffix = !packing          ? ""
                       : packing->is_amx ? "amx"
                                         : "repacked",
             .compute = [packing](Graph& g) { MulMat(g, packing); },
             .contract = ProductContract(format),
             .format = format.name};
  // src/ggml-cpu/amx/mmq.cpp widens f16 weights, where the other kernels narrow the input.
  const bool widens = packing && format.input_rounding == LF_INPUT_F16;
  if (widens) row.contract.input_rounding = LF_INPUT_EXACT;
  const auto add = [&](const char* op, const std::string& conditions) {
    row.op = op;
    row.domain = WeightsAre(format.name) + conditions;
    Add(row);
  };
  add("fully_connected", domains.rows + (widens ? " and input_channels % 16 == 0" : ""));
  add("matmul", domains.matrices);
  if (domains.experts.empty() || !StandsForExperts(format.name)) return;
  row.suffix += packing ? "-experts" : "experts";
  row.compute = [packing](Graph& g) { MulMatOfExperts(g, packing); };
  add("matmul", domains.experts);
}

void AddFloatProducts() {
  const auto add = [](Row row, const std::string& rows, const std::string& matrices) {
    const std::string formats = row.domain;
    row.op = "fully_connected";
    row.domain = formats + rows;
    Add(row);
    row.op = "matmul";
    row.domain = formats + matrices;
    Add(row);
  };
  const auto plain = [](Graph& g) { MulMat(g, std::nullopt); };
  const Domains any = DomainsOf(std::nullopt);
  const lf_contract exact = ProductContract({"f32", LF_INPUT_EXACT, 0});
  lf_contract flushing = exact;
  flushing.flushes_denormals = FlushesBf16();
  add({"", "narrow", {LF_TYPE_F16}, plain, "always", exact}, any.rows, any.matrices);
  add({"", "narrow", {LF_TYPE_BF16}, plain, "always", flushing}, any.rows, any.matrices);
  add({"", "widened", {LF_TYPE_F32}, plain, "input_type == bf16", exact}, any.rows, any.matrices);
  for (const char* format : {"f32", "f16"}) {
    add({"", "outer", {LF_TYPE_F32}, OutProd, WeightsAre(format), exact, format},
        " and transposed_weights == true", kBatches + " and order2 == kn and empty <= 1");
  }
}

}  // namespace

void AddProductKernels() {
  for (const auto& [format, type] : WeightFormats()) {
    AddProducts(format, std::nullopt);
    for (const Packing& packing : PackingsOf(type)) AddProducts(format, packing);
  }
  AddFloatProducts();
}

}  // namespace lanefuzz::ggml
