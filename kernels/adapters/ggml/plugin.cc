// Registers the kernels of one variant, and runs them.
#include <algorithm>
#include <deque>

#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/tensors.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::ggml {
namespace {

// Calls visit(start, bytes) for runs of bytes that together are the tensor's elements.
void ForEachRun(const lf_tensor& tensor, const auto& visit, size_t axis = 0, size_t offset = 0) {
  const bool is_last = axis + 1 == tensor.rank;
  const size_t count = tensor.shape[axis] / (is_last ? tensor.block_elements : 1);
  char* const start = static_cast<char*>(tensor.data) + offset;
  if (is_last && tensor.stride[axis] == tensor.block_bytes)
    return visit(start, count * tensor.block_bytes);
  for (size_t i = 0; i < count; ++i) {
    const size_t step = i * tensor.stride[axis];
    is_last ? visit(start + step, tensor.block_bytes)
            : ForEachRun(tensor, visit, axis + 1, offset + step);
  }
}

void Translate(const Row& row, const lf_call& call, int threads) {
  Graph graph(call, threads);
  row.compute(graph);
}

// Only a run on one thread can be rejected, so that comes first, and its output is taken back. A
// reproducer is of a case that was not rejected, and leaves this out.
void Rehearse(const Row& row, const lf_call& call) {
  std::string before;
  ForEachRun(*call.output, [&](const char* run, size_t bytes) { before.append(run, bytes); });
  Translate(row, call, 1);
  size_t restored = 0;
  ForEachRun(*call.output,
             [&](char* run, size_t bytes) { restored += before.copy(run, bytes, restored); });
}

// These dot products of src/ggml-cpu/arch/arm/quants.c assert one of three lengths.
bool LacksVectorLength(const lf_call& call) {
  constexpr std::string_view kByLength[] = {"q4_0", "q8_0", "q2_k", "q3_k", "q4_k", "q6_k"};
  const lf_tensor* factor = call.weights != nullptr ? call.weights : lf_operand(&call, "key");
  return TheBackend().variant.vectors == LF_VECTORS_SVE && factor != nullptr &&
         call.host->vector_bytes(call.host, LF_VECTORS_SVE) > 512 / 8 &&
         std::ranges::count(kByLength, factor->format) > 0;
}

// A graph is made for one shape, so nothing outlives a run.
const char* Run(void* state, const lf_call* call) {
  const auto& row = *static_cast<const Row*>(state);
  if (TheBackend().device == nullptr) return "the variant refuses this CPU";
  if (LacksVectorLength(*call)) return "ggml's source calls this vector length unsupported";
  try {
    if (call->params->threads > 1 && !recorder::Recording()) Rehearse(row, *call);
    Translate(row, *call, call->params->threads);
    return nullptr;
  } catch (Declined& declined) {
    static std::string reason;
    reason = std::move(declined.reason);
    return reason.c_str();
  }
}

// Whether the row's sums are dot products of two vectors of f16.
bool MultipliesF16(const Row& row, lf_type type) {
  const std::string_view op = row.op;
  const bool is_product = op.ends_with("conv") || op == "fully_connected" || op == "matmul";
  if (op == "depthwise_conv" && row.suffix.starts_with("direct")) return false;
  return row.contract.input_rounding == LF_INPUT_F16 || (is_product && type == LF_TYPE_F16);
}

}  // namespace

void Add(Row added) {
  static auto& rows = *new std::deque<Row>;
  Row& row = rows.emplace_back(std::move(added));
  const Variant& variant = TheBackend().variant;
  row.contract.domain = row.domain.empty() ? nullptr : row.domain.c_str();
  row.contract.cpu = variant.cpu;
  for (const lf_type type : row.types) {
    const std::string name = KernelName(row.format.empty() ? TypeName(type) : row.format, row.op,
                                        "ggml", row.suffix, variant.name);
    lf_contract contract = row.contract;
    if (AddsInF16() && MultipliesF16(row, type)) contract.accumulator = LF_ACCUMULATE_F16;
    const lf_kernel kernel = {.name = name.c_str(),
                              .op = row.op,
                              .type = type,
                              .isa = variant.name.c_str(),
                              .context = &row,
                              .run = Run,
                              .vectors = variant.vectors};
    lf_add_kernel(&recorder::Host(), kernel, contract);
  }
}

}  // namespace lanefuzz::ggml

LF_PLUGIN(host) {
  namespace ggml = lanefuzz::ggml;
  lanefuzz::recorder::Attach(host);
  host->set_library(host, ggml::Identity().c_str());
  ggml::LendDecoders();
  for (const ggml::Variant& variant : ggml::FindVariants()) {
    if (host->variant == nullptr) host->add_variant(host, variant.name.c_str());
    if (host->variant == nullptr || variant.name != host->variant) continue;
    ggml::Load(variant);
    ggml::AddElementwiseKernels();
    ggml::AddFunctionKernels();
    ggml::AddMoveKernels();
    ggml::AddProductKernels();
    ggml::AddWindowKernels();
    ggml::AddTransformerKernels();
  }
}
