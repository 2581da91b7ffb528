// Arm Compute Library's layers as kernels, with their contracts.
//
// `--backend acl` tests Debian 12's arm64 package, version 20.08, and implies `--arch aarch64`.
// Paths are in its source.
//
// All but `fully_connected` take NHWC and NCHW. Quantized matrix products run as `neon` and as
// `neondot`, chosen with `CPUInfo::set_dotprod`. Debian's build has no f16, and qc8 is not adapted.
// Winograd and FFT convolution are not tested: an output's error there follows its whole tile, and
// a contract bounds it by the output's own terms.
//
// A layer is configured in the plan step, where it widens the borders of its tensors. The plan asks
// for exactly those, and input and output are then imported as they are. A case's own border, and a
// gap between its rows, are given to the layer as padding. Weights and bias are imported too,
// unless the layer wants them padded or in NCHW: then the library copies them into guarded memory.
// Working memory comes from a memory manager, guarded and dirty. What a layer keeps between runs,
// such as packed weights, is on the heap and has no guard.
//
// The contract, and where the library says so:
// - may write in borders; no slack past them: layers fill an input's border with
//   `NEFillBorderKernel`; `import_memory` in `TensorAllocator.h` asks for `total_size` bytes.
// - sums are requantized with a Q31 multiplier, from an f32 quotient, and a rounding shift:
//   `src/core/utils/quantization/AsymmHelpers.cpp`.
// - a quantized average has one output step of extra error: `NEPoolingLayerKernel.cpp` cuts the
//   rescaled zero point to a whole number; `tests/validation/NEON/PoolingLayer.cpp` allows 1.
// - NaN in a maximum or a clamp is unspecified, and padding may be multiplied or skipped: the
//   headers are silent, and kernels mix `vmaxq_f32` with `std::max`.
// - no gap between images: `TensorInfo` derives every stride from the shape and the padding.
// - no groups; direct convolution has no dilation, and strides up to 3: `NEGEMMConvolutionLayer.h`,
//   `NEDirectConvolutionLayer.h`.
// - pooling has no dilation and no clamp: `PoolingLayerInfo` has neither.
//
// The library's `validate` rejects a padded 1×1 `-gemm` convolution in NHWC with stride 1, a
// quantized `-gemm` one in NHWC with a multiplier of 1 or more, and a quantized NHWC average that
// counts padding. The adapter declines two things that a plan cannot ask for: a border or a gap
// between rows of over 1,024 elements, and spare rows under a `fully_connected` matrix that spans
// several planes.

#include <optional>
#include <span>
#include <string>

#include "kernels/adapters/acl/layer.h"
#include "kernels/adapters/tensors.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::acl {
namespace {

constexpr lf_type kFloat[] = {LF_TYPE_F32};
constexpr lf_type kQuantized[] = {LF_TYPE_QU8, LF_TYPE_QS8};
constexpr lf_type kAssembly[] = {LF_TYPE_F32, LF_TYPE_QU8};
constexpr lf_type kScaled[] = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8};
constexpr lf_type kOrdered[] = {LF_TYPE_F32, LF_TYPE_U8, LF_TYPE_S8};

// Every stride but a row's follows from the shape and the padding.
constexpr char kEveryLayer[] = "input_batch_stride == dense and output_batch_stride == dense";

// The library's NCHW weights are in PyTorch's order.
#define FILTERS "weight_layout <= oihw"
#define DIRECT FILTERS " and groups == 1 and dilation == 1x1 and stride <= 3 and kernel == "
constexpr char kPooling[] =
    "layout <= nchw and dilation == 1x1 and output_min == none and output_max == none";

struct Row {
  const char* op;
  Layer::Configure configure;
  std::span<const lf_type> types;
  const char* suffix = "";
  const char* domain = nullptr;
  bool dot_product = false;
};

constexpr Row kRows[] = {
    {"fully_connected", &Layer::FullyConnected, kScaled},
    {"fully_connected", &Layer::FullyConnected, kQuantized, "", nullptr, true},
    {"conv", &Layer::GemmConv, kScaled, "-gemm", FILTERS " and groups == 1"},
    {"conv", &Layer::GemmConv, kQuantized, "-gemm", FILTERS " and groups == 1", true},
    {"conv", &Layer::DirectConv, kFloat, "-direct-1x1", DIRECT "1x1"},
    {"conv", &Layer::DirectConv, kFloat, "-direct-3x3", DIRECT "3x3"},
    {"conv", &Layer::DirectConv, kFloat, "-direct-5x5", DIRECT "5x5"},
    {"depthwise_conv", &Layer::DepthwiseConv, kScaled, "", FILTERS},
    // The layer has other kernels for these windows, which the search would seldom reach.
    {"depthwise_conv", &Layer::DepthwiseConv, kScaled, "-3x3",
     FILTERS " and kernel == 3x3 and stride <= 3"},
    {"depthwise_conv", &Layer::DepthwiseConv, kAssembly, "-5x5",
     FILTERS " and kernel == 5x5 and stride <= 2 and depth_multiplier == 1"},
    {"max_pool", &Layer::MaxPool, kOrdered, "", kPooling},
    {"avg_pool", &Layer::AvgPool, kScaled, "", kPooling},
};

struct State {
  const Row& row;
  std::optional<Layer> layer;
  std::string reason;
};

const char* Create(const void* context, const lf_call* call, void** state) {
  const Row& row = *static_cast<const Row*>(context);
  SetProcessor(call->params->threads, row.dot_product);
  *state = new State{row};
  return nullptr;
}

// The library reports errors by exceptions too. One that follows its `validate` ends the process.
const char* Plan(void* opaque, const lf_call* call, lf_plan* plan) noexcept {
  State& state = *static_cast<State*>(opaque);
  try {
    Layer& layer = state.layer.emplace();
    (layer.*state.row.configure)(*call);
    layer.Plan(*plan);
    return nullptr;
  } catch (const Declined& declined) {
    return (state.reason = declined.reason).c_str();
  }
}

const char* Run(void* state, const lf_call* call) noexcept {
  static_cast<State*>(state)->layer->Run(*call);
  return nullptr;
}

void Destroy(void* state) { delete static_cast<State*>(state); }

void AddKernel(const lf_host* host, const Row& row, lf_type type) {
  const char* isa = row.dot_product ? "neondot" : "neon";
  const std::string name =
      std::string(TypeName(type)) + "-" + row.op + "-acl" + row.suffix + "-" + isa;
  const std::string domain =
      row.domain != nullptr ? std::string(row.domain) + " and " + kEveryLayer : kEveryLayer;
  lf_contract contract = {.domain = domain.c_str(),
                          .tiles = "output.c=16 output.w=8 input.c=16 rows=8",
                          .cpu = row.dot_product ? "asimd asimddp" : "asimd",
                          .writes_borders = true};
  if (IsQuantized(type)) {
    // An average gets the difference of the zero points cut to a whole number of output steps.
    if (row.configure == &Layer::AvgPool) {
      contract.extra_error = 1;
    } else {
      contract.requantization = LF_REQUANTIZE_FIXED_POINT;
    }
  }
  lf_add_kernel(host,
                {.name = name.c_str(),
                 .op = row.op,
                 .type = type,
                 .isa = isa,
                 .context = &row,
                 .create = Create,
                 .plan = Plan,
                 .run = Run,
                 .destroy = Destroy},
                contract);
}

}  // namespace
}  // namespace lanefuzz::acl

LF_PLUGIN(host) {
  namespace acl = lanefuzz::acl;
  lanefuzz::recorder::Attach(host, lanefuzz::recorder::Language::kCxx);
  host->set_library(host, acl::Identity().c_str());
  acl::Initialize();
  for (const acl::Row& row : acl::kRows) {
    for (const lf_type type : row.types) acl::AddKernel(host, row, type);
  }
}
