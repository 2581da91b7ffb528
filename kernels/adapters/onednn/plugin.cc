// oneDNN's primitives as kernels, with their contracts.
//
// The same sources build against Debian 12's 2.6.3 and against 3.x. Paths are in the library's
// source.
//
// The variants are `sse41`, `avx`, `avx2`, `avx512` and `avx512vnni`, set with
// `dnnl_set_max_cpu_isa`. The library has no f16 for them. A failure names the implementation that
// ran, such as `jit:avx2` or `ref:any`.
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
// - 8-bit weights lie in [−64, 63], since pairs of products saturate in 16 bits:
//   `doc/advanced/int8_computations.md`, section 1.1.
// - weights of a convolution with s8 input are even, since they are halved: the same, section 2.
// - weights are signed: qu8 ones are drawn from [96, 159] and reordered to s8, and declined if
//   their zero point takes them out of range: `doc/primitives/convolution.md`, "Data Types".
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

#include <cstring>
#include <span>
#include <string>

#include "kernels/adapters/onednn/operators.h"
#include "kernels/adapters/tensors.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::onednn {
namespace {

struct Isa {
  const char* name;
  const char* cpu;
  Named<dnnl_cpu_isa_t> limit;
  const char* tiles;
};

constexpr const char* kWideTiles = "output.c=16 output.c=64 input.c=16 output.w=6";
constexpr Isa kIsas[] = {
    {"sse41", "sse4_1", LF_NAMED(dnnl_cpu_isa_sse41), "output.c=8 output.c=4 input.c=8 output.w=3"},
    {"avx", "avx", LF_NAMED(dnnl_cpu_isa_avx), "output.c=8 output.c=24 input.c=8 output.w=3"},
    {"avx2", "avx2 fma", LF_NAMED(dnnl_cpu_isa_avx2),
     "output.c=8 output.c=32 input.c=8 output.w=3"},
    {"avx512", "avx512f avx512bw avx512dq avx512vl", LF_NAMED(dnnl_cpu_isa_avx512_core),
     kWideTiles},
    {"avx512vnni", "avx512f avx512bw avx512dq avx512vl avx512_vnni",
     LF_NAMED(dnnl_cpu_isa_avx512_core_vnni), kWideTiles},
};

// The library has f16 only on processors beyond these ISAs.
constexpr lf_type kFloat[] = {LF_TYPE_F32};
constexpr lf_type kWeighted[] = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8, LF_TYPE_QC8};
constexpr lf_type kScaled[] = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8};
constexpr lf_type kOrdered[] = {LF_TYPE_F32, LF_TYPE_U8, LF_TYPE_S8};

struct Row {
  const char* op;
  void (*compute)(Translation&);
  std::span<const lf_type> types;
  const char* suffix = "";
  bool blocked = false;
  const char* domain = nullptr;
};

#define ANY_ORDER "weight_layout <= hwio"

constexpr Row kRows[] = {
    {"fully_connected", InnerProduct, kWeighted},
    {"fully_connected", Matmul, kWeighted, "-matmul"},
    {"conv_hwc2chw", Conv, kFloat, "", false, "row_range == 0 and " ANY_ORDER},
    {"conv", Conv, kWeighted, "", false, ANY_ORDER},
    {"conv", Conv, kFloat, "-blocked", true, ANY_ORDER},
    {"depthwise_conv", DepthwiseConv, kWeighted, "", false, ANY_ORDER},
    {"depthwise_conv", DepthwiseConv, kFloat, "-blocked", true, ANY_ORDER},
    {"deconv", Deconv, kWeighted, "", false, ANY_ORDER},
    {"deconv", Deconv, kFloat, "-blocked", true, ANY_ORDER},
    {"max_pool", MaxPool, kOrdered},
    {"max_pool", MaxPool, kFloat, "-blocked", true},
    {"avg_pool", AvgPool, kScaled},
    {"avg_pool", AvgPool, kFloat, "-blocked", true},
    {"add", Add, kScaled},
    {"mul", Mul, kScaled},
    {"softmax", Softmax, kScaled},
    {"softmax", Softmax, kFloat, "-blocked", true},
};

// No case may depend on those before it.
const char* Create(const void* row, const lf_call*, void** state) {
  EmptyCache();
  *state = const_cast<void*>(row);
  return nullptr;
}

// A primitive is made for one shape, so nothing outlives a run but the library's own cache.
const char* Run(void* state, const lf_call* call) {
  const auto& row = *static_cast<const Row*>(state);
  try {
    Translation translation(*call, row.blocked);
    row.compute(translation);
    return nullptr;
  } catch (const Declined& declined) {
    return declined.reason;
  }
}

lf_contract Contract(const Isa& isa, const Row& row, lf_type type) {
  const bool weighted = row.types.data() == kWeighted;
  const bool has_width = row.compute != Add && row.compute != Mul;
  lf_contract contract = {
      .domain = row.domain, .tiles = has_width ? isa.tiles : "output.c=8", .cpu = isa.cpu};
  if (!IsQuantized(type)) return contract;
  // The output's zero point is added in f32, before rounding.
  contract.extra_error = 256 * 0x1p-24;
  // These primitives take no zero points, and those of a case are not 0 unless it says so.
  if (row.compute == Mul && type == LF_TYPE_QU8) {
    contract.domain = "input_zero_point == 0 and input2_zero_point == 0";
  }
  if (row.compute == InnerProduct && type == LF_TYPE_QU8)
    contract.domain = "input_zero_point == 0 and output_zero_point == 0";
  if (row.compute == Softmax && !kVersion3) contract.domain = "output_zero_point == 0";
  if (!weighted) return contract;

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
    if (row.compute != InnerProduct && row.compute != Matmul) contract.weight_multiple = 2;
  }
  return contract;
}

void AddKernels(const lf_host* host, const Isa& isa) {
  Initialize(isa.limit);
  for (const Row& row : kRows) {
    for (const lf_type type : row.types) {
      const std::string name =
          std::string(TypeName(type)) + "-" + row.op + "-onednn" + row.suffix + "-" + isa.name;
      const lf_kernel kernel = {.name = name.c_str(),
                                .op = row.op,
                                .type = type,
                                .isa = isa.name,
                                .context = &row,
                                .create = Create,
                                .run = Run};
      lf_add_kernel(host, kernel, Contract(isa, row, type));
    }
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
  for (const onednn::Isa& isa : onednn::kIsas) {
    if (host->variant == nullptr) host->add_variant(host, isa.name);
    if (host->variant != nullptr && std::strcmp(host->variant, isa.name) == 0) {
      onednn::AddKernels(host, isa);
    }
  }
}
