// XNNPACK's operators as kernels, with their contracts.
//
// The adapter is written for Debian 12's package, a snapshot of February 2022. The library has no
// version number, so reports name its package and the build ID of its shared object. Paths are in
// its source.
//
// The adapter holds the library to a variant by changing what cpuinfo says before `xnn_initialize`:
// its flags, and on Arm the kind of core. It also supplies the allocator, so packed weights,
// indirection buffers and zero rows lie against guard pages too.
//
// The variants on x86-64 are sse2 to avx512, and f16 needs avx2. On aarch64 they are neon, neondot,
// which adds f16, and one for each core whose microkernels `src/init.c` picks apart. Those have
// only the operators that differ.
//
// Microkernels that only a processor with two kinds of core gets are not reached.
//
// The contract, and where the library says so:
// - may read 16 bytes past any tensor; pooling and softmax read their output back:
//   `XNN_EXTRA_BYTES` in `xnnpack.h`.
// - flushes denormals: `xnn_run_operator` passes `PTHREADPOOL_FLAG_DISABLE_DENORMALS`.
// - f16 sums are rounded to f16 at each step: the microkernels of `src/f16-gemm` and
//   `src/f16-dwconv`.
// - `-nchw-1x1` skips zero weights: `src/operators/convolution-nchw.c` packs only the others.
// - so may f32 `deconv` on x86-64, and the f32 kernels of `neon-m1`: the `4x2c4` and `6x8s4`
//   microkernels of `src/f32-gemm` and `src/f32-igemm` mask inputs by them.
// - sums are requantized in f32, bit for bit; on Arm only those of qc8: `src/init.c` picks `fp32`
//   microkernels.
// - on Arm, qu8 and qs8 are requantized in fixed point: it picks `rndnu` microkernels, which shift
//   twice.
// - qs8 and qc8 weights lie in [−127, 127]: the header is silent, but the `mul16_add16`
//   microkernels add two products in 16 bits.
// - qu8 softmax goes through a table of integers: `src/operators/softmax-nc.c`.
// - strides and explicit padding cannot change between set-ups: they are parameters of
//   `xnn_create_*`.
// - one stride a tensor: a pixel's in NHWC, an image's in whole planes in NCHW: the same.
// - NCHW takes 1x1 filters, and 3x3 and 5x5 depthwise ones: `src/operators/convolution-nchw.c`
// rejects the others.
// - `avg_pool` counts padding in qu8 and not in f32, and has no dilation:
//   `src/operators/average-pooling-nhwc.c`.
//
// The library itself rejects 1×1 pooling, equal clamps, a multiplier of 256 or more, an adjustment
// that reaches the stride, and a qu8 softmax whose output scale is not 1/256 or zero point not 0.

#include <xnnpack.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/library.h"
#include "kernels/adapters/xnnpack/signatures.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::xnnpack {
namespace {

#define OPERATOR(family, type, name)                                                            \
  Operator {                                                                                    \
    Family::family, LF_TYPE_##type, #name,                                                      \
        [](auto&... a) {                                                                        \
          return CallCreate<Family::family, LF_TYPE_##type>(LF_NAMED(xnn_create_##name), a...); \
        },                                                                                      \
        [](auto&... a) { return CallSetup<Family::family>(LF_NAMED(xnn_setup_##name), a...); }  \
  }

#define ARITHMETIC_TYPES(family, stem)                                  \
  OPERATOR(family, F32, stem##_f32), OPERATOR(family, F16, stem##_f16), \
      OPERATOR(family, QU8, stem##_qu8), OPERATOR(family, QS8, stem##_qs8)

constexpr Operator kFullyConnected[] = {ARITHMETIC_TYPES(kFullyConnected, fully_connected_nc)};
constexpr Operator kDeconv[] = {ARITHMETIC_TYPES(kDeconv, deconvolution2d_nhwc)};
constexpr Operator kAdd[] = {ARITHMETIC_TYPES(kBinary, add_nd)};
constexpr Operator kMul[] = {ARITHMETIC_TYPES(kBinary, multiply_nd)};
constexpr Operator kConv[] = {ARITHMETIC_TYPES(kConv, convolution2d_nhwc),
                              OPERATOR(kConv, QC8, convolution2d_nhwc_qc8)};
constexpr Operator kDepthwise[] = {ARITHMETIC_TYPES(kDepthwise, convolution2d_nhwc),
                                   OPERATOR(kDepthwise, QC8, convolution2d_nhwc_qc8)};
constexpr Operator kConvNchw[] = {OPERATOR(kConv, F32, convolution2d_nchw_f32)};
constexpr Operator kDepthwiseNchw[] = {OPERATOR(kDepthwise, F32, convolution2d_nchw_f32)};
constexpr Operator kHwc2Chw[] = {OPERATOR(kHwc2Chw, F32, convolution2d_nchw_f32)};
constexpr Operator kMaxPool[] = {OPERATOR(kMaxPool, F32, max_pooling2d_nhwc_f32),
                                 OPERATOR(kMaxPool, F16, max_pooling2d_nhwc_f16),
                                 OPERATOR(kMaxPool, U8, max_pooling2d_nhwc_u8),
                                 OPERATOR(kMaxPool, S8, max_pooling2d_nhwc_s8)};
constexpr Operator kAvgPool[] = {OPERATOR(kAvgPool, F32, average_pooling2d_nhwc_f32),
                                 OPERATOR(kAvgPool, QU8, average_pooling2d_nhwc_qu8)};
constexpr Operator kSoftmax[] = {OPERATOR(kSoftmax, F32, softmax_nc_f32),
                                 OPERATOR(kSoftmax, QU8, softmax_nc_qu8)};

// The windows that xnn_create_convolution2d_nchw_f32 takes for one filter per channel.
constexpr struct {
  const char* suffix;
  const char* domain;
} kPlanarWindows[] = {
    {"-nchw-3x3", "kernel == 3x3 and stride == 1x1 and padding == 1"},
    {"-nchw-5x5", "kernel == 5x5 and stride == 1x1 and padding == 2"},
    {"-nchw-3x3s2",
     "kernel == 3x3 and stride == 2x2 and padding.top <= 1 and padding.right == 1 and "
     "padding.bottom == 1 and padding.left == 1"},
    {"-nchw-5x5s2",
     "kernel == 5x5 and stride == 2x2 and padding.top >= 1 and padding.top <= 2 and "
     "padding.right == 2 and padding.bottom == 2 and padding.left == 2"},
};

// One operator of lanefuzz on XNNPACK operators that differ only in type.
struct Row {
  const char* op;
  std::span<const Operator> operators;
  std::string domain;
  const char* tiles = nullptr;  // null for those of the ISA's GEMM
  const char* suffix = "";
};

lf_requantization Requantization(const Operator& op) {
  if (op.family == Family::kSoftmax) return LF_REQUANTIZE_FIXED_POINT;  // a table of integers
#if defined(__aarch64__)
  return op.type == LF_TYPE_QC8 ? LF_REQUANTIZE_F32_EXACT : LF_REQUANTIZE_FIXED_POINT;
#else
  const bool weighted = op.family != Family::kAvgPool && op.family != Family::kBinary;
  return weighted ? LF_REQUANTIZE_F32_EXACT : LF_REQUANTIZE_F32;
#endif
}

bool IsAmong(const Row& row, std::initializer_list<std::string_view> operators) {
  return *row.suffix == '\0' && std::count(operators.begin(), operators.end(), row.op) > 0;
}

// The sparse kernel drops zero weights.
bool SkipsZeros(const Isa& isa, const Row& row) {
  return std::string_view(row.suffix) == "-nchw-1x1" || IsAmong(row, isa.masking);
}

void AddRow(const lf_host* host, const Isa& isa, const Row& row) {
  if (isa.operators.size() > 0 && !IsAmong(row, isa.operators)) return;
  for (const Operator& op : row.operators) {
    if (op.type == LF_TYPE_F16 && !isa.has_f16) continue;
    const std::string name =
        std::string(TypeName(op.type)) + "-" + row.op + "-xnnpack" + row.suffix + "-" + isa.name;
    lf_kernel kernel = MakeKernel(op);
    kernel.name = name.c_str();
    kernel.op = row.op;
    kernel.isa = isa.name;
    const char* gemm_tiles = IsQuantized(op.type) ? isa.quantized_gemm_tiles : isa.float_gemm_tiles;
    const int32_t weight_limit = op.type == LF_TYPE_QS8 || op.type == LF_TYPE_QC8 ? 127 : 0;
    const lf_contract contract = {
        .domain = row.domain.c_str(),
        .fixed = op.family == Family::kBinary
                     ? nullptr
                     : "input_stride output_stride input_batch_stride output_batch_stride",
        .tiles = row.tiles != nullptr ? row.tiles : gemm_tiles,
        .cpu = isa.cpu,
        .accumulator = op.type == LF_TYPE_F16 ? LF_ACCUMULATE_F16 : LF_ACCUMULATE_F32,
        .requantization = Requantization(op),
        .flushes_denormals = true,
        .skips_zeros = op.type == LF_TYPE_F32 && SkipsZeros(isa, row),
        .input_slack = XNN_EXTRA_BYTES,
        .weight_slack = XNN_EXTRA_BYTES,
        .output_slack = XNN_EXTRA_BYTES,
        .weight_min = -weight_limit,
        .weight_max = weight_limit,
        .handles_failed_allocation = true,
    };
    lf_add_kernel(host, kernel, contract);
  }
}

void AddKernels(const lf_host* host, const Isa& isa) {
  const auto add = [&](const Row& row) { AddRow(host, isa, row); };
  const std::string pixels = "input_batch_stride == 0 and output_batch_stride == 0";
  const std::string filters = "border == 0 and weight_layout <= hwio";
  add({"fully_connected", kFullyConnected, pixels});
  add({"conv", kConv, pixels + " and layout == nhwc"});
  add({"deconv", kDeconv, pixels});
  add({"depthwise_conv", kDepthwise, pixels + " and layout == nhwc and " + filters,
       isa.depthwise_tiles});
  add({"max_pool", kMaxPool, pixels, "output.c=16 window=9 window=8"});
  add({"avg_pool", kAvgPool, pixels + " and dilation == 1x1", "output.c=8 window=9 window=8"});
  add({"add", kAdd, "dense", "output.c=16"});
  add({"mul", kMul, "dense", "output.c=16"});
  add({"softmax", kSoftmax, pixels, "output.c=20 output.c=16"});

  const std::string nchw = "layout == nchw and input_stride == 0 and output_stride == 0 and ";
  add({"conv", kConvNchw, nchw + "kernel == 1x1 and stride == 1x1 and padding == 0 and groups == 1",
       "rows=32 output.c=4", "-nchw-1x1"});
  const std::string depthwise = std::string("depth_multiplier == 1 and ") + filters;
  for (const auto& [suffix, window] : kPlanarWindows) {
    const std::string domain = nchw + window + " and dilation == 1x1 and ";
    const char* tiles = "output.w=4 output.h=4";
    add({"depthwise_conv", kDepthwiseNchw, domain + depthwise, tiles, suffix});
    add({"conv", kConvNchw, domain + "input_channels == 1 and output_channels == 1", tiles,
         suffix});
  }

  // The operator takes any number of input channels. The second kernel keeps a share of the cases
  // for the three that its microkernel is named after.
  const std::string stem =
      "kernel == 3x3 and stride == 2x2 and padding == 1 and row_range == 0 and "
      "input_batch_stride == 0 and output_stride == 0";
  const char* tiles = "output.c=4 output.w=2 output.h=2";
  add({"conv_hwc2chw", kHwc2Chw, stem, tiles, "-3x3s2"});
  add({"conv_hwc2chw", kHwc2Chw, stem + " and input_channels == 3", tiles, "-3x3s2c3"});
}

}  // namespace
}  // namespace lanefuzz::xnnpack

LF_PLUGIN(host) {
  namespace xnnpack = lanefuzz::xnnpack;
  lanefuzz::recorder::Attach(host);
  host->set_library(host, xnnpack::Identity().c_str());
  for (const xnnpack::Isa& isa : xnnpack::Isas()) {
    if (host->variant == nullptr) {
      host->add_variant(host, isa.name);
    } else if (std::strcmp(host->variant, isa.name) == 0) {
      xnnpack::Initialize(isa);
      xnnpack::AddKernels(host, isa);
    }
  }
}
