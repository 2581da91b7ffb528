// oneDNN's primitives as kernels, with their contracts.
//
// The same sources build against Debian 12's 2.6.3 and against 3.x, which alone gets the operators
// of functions.cc, moves.cc and products.cc. Paths are in the library's source.
//
// isa.cc lists the variants, which are set with `dnnl_set_max_cpu_isa`. A failure names the
// implementation that ran, such as `jit:avx2` or `ref:any`.
//
// A plain kernel hands over input and output as they are, strides included. A `-blocked` kernel is
// f32, and works in `nChw8c`, or `nChw16c` on AVX-512. Convolutions let the library choose the
// layout of their weights. Every copy is made by the library's reorder, into guarded memory, and
// the scratchpad is guarded too. Clamps are post-ops, and so are the zero points of primitives that
// take none. The primitive cache is emptied before each case, since a hit can change which
// implementation runs.
//
// The contract, and where the library says so:
// - no slack past a buffer; denormals are kept: `doc/programming_model/api.md` asks for no slack;
//   `data_types.md` beside it.
// - what a maximum or clamp does with NaN is unspecified: `doc/programming_model/api.md`, "Input
//   validation notes".
// - a maximum starts from the lowest finite number: `src/cpu/ref_pooling.cpp`, and every other
//   implementation.
// - bf16 flushes denormals, as the instructions do: `doc/programming_model/data_types.md`.
// - on x86-64, 8-bit weights lie in [−64, 63], since pairs of products saturate in 16 bits:
//   `doc/advanced/int8_computations.md`, section 1.1.
// - there, weights of a convolution with s8 input are even, since they are halved: the same,
//   section 2.
// - weights are signed: qu8 ones are drawn from half of that range around 128, reordered to s8, and
//   declined if their zero point takes them out of it: `doc/primitives/convolution.md`.
// - only the first source of `add` or `mul` may be the output, so the adapter swaps them:
//   `doc/primitives/binary.md`, "General Notes".
// - `mul`, the inner product and version 2's `softmax` take no zero points, and `avg_pool` cannot
//   count padding as one: none of them has the attribute.
//
// Quantized outputs have an extra error, in output steps:
//
// - the output's zero point is added in f32, before rounding: 256·2⁻²⁴.
// - the bias and the sum that may cancel it are each rounded up to three times before they are
//   added: 6·2⁻²⁴·B.
//
// B bounds, in output steps, a bias that f32 does not hold exactly; a larger one is declined. In
// version 2 that concerns only a bias past 2²³, and B is 2⁶. Version 3 takes every bias as a scaled
// f32, and B is 2¹⁴.

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "kernels/adapters/onednn/isa.h"
#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::onednn {
namespace {

using Compute = void(Translation&);

lf_contract QuantizedContract(Compute* compute, lf_type type) {
  // The output's zero point is added in f32, before rounding.
  lf_contract contract = {.extra_error = 256 * 0x1p-24};
  const bool is_convolution = compute == Conv || compute == DepthwiseConv || compute == Deconv;
  if (!is_convolution && compute != InnerProduct && compute != Matmul) return contract;

  // The bias, and the sum that may cancel it, are each rounded up to three times.
  contract.extra_error += 6 * 0x1p-24 * kLargestInexactBias;
  if (type == LF_TYPE_QU8) {
    // Every weight in this range suits every zero point in it.
    contract.weight_min = 128 + kLeastWeight / 2;
    contract.weight_max = 128 + kGreatestWeight / 2;
  } else {
    contract.weight_min = kLeastWeight;
    contract.weight_max = kGreatestWeight;
    // A convolution of s8 inputs halves its weights.
    if (is_convolution && kPairsSaturate) contract.weight_multiple = 2;
  }
  return contract;
}

// These primitives take no zero points, and those of a case are not 0 unless it says so.
const char* WithoutZeroPoints(Compute* compute, lf_type type) {
  if (compute == Mul && type == LF_TYPE_QU8)
    return "input_zero_point == 0 and input2_zero_point == 0";
  if (compute == InnerProduct && type == LF_TYPE_QU8)
    return "input_zero_point == 0 and output_zero_point == 0";
  return compute == Softmax && IsQuantized(type) && !kVersion3 ? "output_zero_point == 0" : nullptr;
}

std::vector<Row> ClassicRows() {
  std::vector<Row> rows;
  const auto add = [&](const char* op, Compute* compute, const std::vector<lf_type>& types,
                       std::string_view suffix = "", const char* domain = "") {
    for (const lf_type type : types) {
      const char* own = WithoutZeroPoints(compute, type);
      Row& row = rows.emplace_back(Row{op, compute, type, std::string(suffix), suffix == "blocked",
                                       own != nullptr ? own : domain});
      if (IsQuantized(type)) row.contract = QuantizedContract(compute, type);
      if (compute == Add || compute == Mul) row.contract.tiles = "output.c=8";
    }
  };
  const std::vector f32 = {LF_TYPE_F32}, scaled = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8},
                    weighted = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8, LF_TYPE_QC8};
  add("fully_connected", InnerProduct, weighted);
  add("fully_connected", Matmul, weighted, "matmul");
  add("conv_hwc2chw", Conv, f32, "", "row_range == 0 and weight_layout <= hwio");
  for (const auto& [op, compute] : {std::pair<const char*, Compute*>{"conv", Conv},
                                    {"depthwise_conv", DepthwiseConv},
                                    {"deconv", Deconv}}) {
    add(op, compute, weighted, "", "weight_layout <= hwio");
    add(op, compute, f32, "blocked", "weight_layout <= hwio");
  }
  add("max_pool", MaxPool, {LF_TYPE_F32, LF_TYPE_U8, LF_TYPE_S8});
  add("max_pool", MaxPool, f32, "blocked");
  add("avg_pool", AvgPool, scaled);
  add("avg_pool", AvgPool, f32, "blocked");
  add("add", Add, scaled);
  add("mul", Mul, scaled);
  add("softmax", Softmax, scaled);
  add("softmax", Softmax, f32, "blocked");
  return rows;
}

// What is computed in f32 may also be read and written in a narrower float.
[[maybe_unused]] void AddNarrowRows(const Isa& isa, std::vector<Row>& rows) {
  // Their cases have no such type.
  constexpr std::string_view kWithoutBf16[] = {"conv_hwc2chw", "depthwise_conv", "max_pool",
                                               "avg_pool", "softmax"};
  for (const Row& wide : std::vector(rows)) {
    if (wide.type != LF_TYPE_F32 || wide.blocked || !wide.format.empty()) continue;
    for (const lf_type type : isa.floats) {
      if (type == LF_TYPE_BF16 && std::ranges::count(kWithoutBf16, wide.op) > 0) continue;
      Row& row = rows.emplace_back(wide);
      row.type = type;
      row.contract.flushes_denormals = type == LF_TYPE_BF16;
      // Its gamma and beta must be f32.
      if (row.op == std::string_view("norm")) row.domain += " and affine == none";
    }
  }
}

// No case may depend on those before it.
const char* Create(const void* row, const lf_call*, void** state) {
  EmptyCache();
  *state = const_cast<void*>(row);
  return nullptr;
}

// A primitive is made for one shape, so nothing outlives a run but the library's own cache.
const char* Run(void* state, const lf_call* call) {
  const auto& row = *static_cast<const Row*>(state);
  if (call->host->vector_bytes(call->host, LF_VECTORS_SVE) > 512 / 8)
    return "oneDNN has kernels for SVE of up to 512 bits";
  try {
    Translation translation(*call, row.blocked);
    row.compute(translation);
    return nullptr;
  } catch (const Declined& declined) {
    return declined.reason;
  }
}

void AddKernels(const lf_host* host, const Isa& isa) {
  Initialize(isa.limit);
  static auto& rows = *new std::vector(ClassicRows());
#if DNNL_VERSION_MAJOR >= 3
  AddFunctionRows(rows);
  AddProductRows(rows);
  AddNarrowRows(isa, rows);
  AddMoveRows(rows);
#endif
  for (Row& row : rows) {
    row.contract.domain = row.domain.empty() ? nullptr : row.domain.c_str();
    row.contract.cpu = isa.cpu;
    if (row.contract.tiles == nullptr) row.contract.tiles = isa.tiles;
    row.contract.extremes_start_finite = true;
    const std::string name = KernelName(row.format.empty() ? TypeName(row.type) : row.format,
                                        row.op, "onednn", row.suffix, isa.name);
    const lf_kernel kernel = {.name = name.c_str(),
                              .op = row.op,
                              .type = row.type,
                              .isa = isa.name,
                              .context = &row,
                              .create = Create,
                              .run = Run,
                              .vectors = isa.vectors};
    lf_add_kernel(host, kernel, row.contract);
  }
}

std::string Identity() {
  const dnnl_version_t& version = *dnnl_version();
  return "oneDNN " + std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
         std::to_string(version.patch);
}

}  // namespace
}  // namespace lanefuzz::onednn

LF_PLUGIN(host) {
  namespace onednn = lanefuzz::onednn;
  lanefuzz::recorder::Attach(host);
  host->set_library(host, onednn::Identity().c_str());
  for (const onednn::Isa& isa : onednn::Isas()) {
    if (host->variant == nullptr) host->add_variant(host, isa.name);
    if (host->variant != nullptr && std::strcmp(host->variant, isa.name) == 0) {
      onednn::AddKernels(host, isa);
    }
  }
}
