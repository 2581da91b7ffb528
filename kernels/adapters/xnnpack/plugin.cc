// XNNPACK as kernels, and the contract that all of them share. Paths are in its source.
//
// The adapter fits February 2022, November 2024 and a current checkout; versions.h tells them
// apart. The library has no version number, so reports name its package and the build ID of its
// shared object. 2022 is run through its operators. Later versions are run through subgraphs, and
// through operators only for what a subgraph cannot say: strides, NCHW, a given qd8 tensor, and the
// 8-bit softmax and average. So is rope, whose node Debian's build lacks.
//
// The adapter holds the library to a variant by changing what cpuinfo says before `xnn_initialize`:
// its flags, and on Arm the kind of core. isa_*.cc list the variants. It also supplies the
// allocator, so packed weights, indirection buffers, zero rows and workspaces lie against guard
// pages too. Not reached are AMX, SME, and the microkernels that only a processor with two kinds of
// core gets.
//
// The contract, and where the library says so:
// - may read 16 bytes past any tensor; pooling and softmax read their output back:
//   `XNN_EXTRA_BYTES` in `xnnpack.h`.
// - flushes denormals: `xnn_run_operator` passes `PTHREADPOOL_FLAG_DISABLE_DENORMALS`.
// - f16 sums are rounded to f16 at each step: the microkernels of `src/f16-gemm` and
//   `src/f16-dwconv`.
// - a bf16 output may be truncated: `math_cvt_bf16_fp32` in `src/xnnpack/math.h`.
// - a mean over axes that lie apart adds up scaled parts: `xnn_compute_contiguous_reduce` in
//   `src/operator-run.c`.
// - `-nchw-1x1` skips zero weights: `src/operators/convolution-nchw.c` packs only the others.
// - so may f32 products on x86-64, and the f32 kernels of `neon-m1`: the `4x2c4` and `6x8s4`
//   microkernels of `src/f32-gemm` and `src/f32-igemm` mask inputs by them.
// - sums are requantized in f32, bit for bit; on Arm only those of qc8: it picks `fp32`
//   microkernels, in `src/init.c` and later in `src/configs`.
// - on Arm, qu8 and qs8 are requantized in fixed point: it picks `rndnu` microkernels, which shift
//   twice.
// - signed 8-bit weights lie in [−127, 127]: the header is silent, but the `mul16_add16` and `mlal`
//   microkernels add two products in 16 bits.
// - qu8 softmax goes through a table of integers: `src/operators/softmax-nc.c`.
// - an operator survives a failed allocation. The header promises that of nothing, and a subgraph's
//   `src/memory-planner.c` does not check.

#include <algorithm>
#include <cstring>
#include <deque>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/kernels.h"
#include "kernels/adapters/xnnpack/versions.h"

namespace lanefuzz::xnnpack {
namespace {

bool IsAmong(const Row& row, std::initializer_list<std::string_view> operators) {
  return row.suffix.find("nchw") == std::string::npos && std::ranges::count(operators, row.op) > 0;
}

lf_requantization Requantization(const Row& row) {
  if (IsAmong(row, {"softmax"})) return LF_REQUANTIZE_FIXED_POINT;  // a table of integers
#if defined(__aarch64__)
  return row.type == LF_TYPE_QC8 ? LF_REQUANTIZE_F32_EXACT : LF_REQUANTIZE_FIXED_POINT;
#else
  return IsAmong(row, {"avg_pool", "add", "mul"}) ? LF_REQUANTIZE_F32 : LF_REQUANTIZE_F32_EXACT;
#endif
}

void CompleteContract(const Isa& isa, Row& row) {
  lf_contract& c = row.contract;
  c.domain = row.domain.c_str();
  c.cpu = isa.cpu;
  const bool has_integers = IsQuantized(row.type) || row.format.starts_with("qd8");
  if (c.tiles == nullptr) c.tiles = has_integers ? isa.quantized_gemm_tiles : isa.float_gemm_tiles;
  if (row.type == LF_TYPE_F16) c.accumulator = LF_ACCUMULATE_F16;
  c.requantization = Requantization(row);
  c.flushes_denormals = true;
  c.truncates |= row.type == LF_TYPE_BF16;
  c.skips_zeros |= row.type == LF_TYPE_F32 && IsAmong(row, isa.masking);
  c.input_slack = c.weight_slack = c.output_slack = XNN_EXTRA_BYTES;
  if (row.type == LF_TYPE_QS8 || row.type == LF_TYPE_QC8) c.weight_max = 127;
  c.weight_min = -c.weight_max;
}

const char* ReasonToDecline(const auto& step) {
  try {
    step();
    return nullptr;
  } catch (const Declined& declined) {
    return declined.reason;
  }
}

}  // namespace

void Add(Row added) {
  const Isa& isa = HeldIsa();
  if ((isa.operators.size() > 0 && !IsAmong(added, isa.operators)) ||
      (added.type == LF_TYPE_F16 && !isa.has_f16))
    return;
  static auto& rows = *new std::deque<Row>;
  Row& row = rows.emplace_back(std::move(added));
  CompleteContract(isa, row);
  const std::string name = KernelName(row.format.empty() ? TypeName(row.type) : row.format, row.op,
                                      "xnnpack", row.suffix, isa.name);
  const lf_kernel kernel = {
      .name = name.c_str(),
      .op = row.op,
      .type = row.type,
      .isa = isa.name,
      .context = &row,
      .create =
          [](const void* context, const lf_call* call, void** state) {
            return ReasonToDecline(
                [&] { *state = static_cast<const Row*>(context)->create(*call).release(); });
          },
      .plan =
          [](void* state, const lf_call* call, lf_plan* plan) {
            return ReasonToDecline([&] { static_cast<Instance*>(state)->Plan(*call, *plan); });
          },
      .run =
          [](void* state, const lf_call* call) {
            return ReasonToDecline([&] { static_cast<Instance*>(state)->Run(*call); });
          },
      .destroy = [](void* state) { delete static_cast<Instance*>(state); },
      .vectors = isa.vectors};
  lf_add_kernel(&recorder::Host(), kernel, row.contract);
}

}  // namespace lanefuzz::xnnpack

LF_PLUGIN(host) {
  namespace xnnpack = lanefuzz::xnnpack;
  lanefuzz::recorder::Attach(host);
  host->set_library(host, xnnpack::Identity().c_str());
  for (const xnnpack::Isa& isa : xnnpack::Isas()) {
    if (host->variant == nullptr) host->add_variant(host, isa.name);
    if (host->variant == nullptr || std::strcmp(host->variant, isa.name) != 0) continue;
    xnnpack::Initialize(isa);
    xnnpack::AddOperatorKernels();
#if LF_XNN_CURRENT
    xnnpack::AddLayerNodes();
    xnnpack::AddTensorNodes();
    xnnpack::AddRowwiseKernels();
#endif
  }
}
