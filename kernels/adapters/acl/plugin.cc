// Arm Compute Library's layers as kernels, with their contracts.
//
// The same sources build against 20.08 and 24.11; versions.h tells them apart. Paths are in the
// library's source.
//
// Convolutions and pooling take NHWC and NCHW. Quantized products run as `neon`, `neondot` and
// `neoni8mm`. There are kernels for f16 if the library was built with them, and Debian's is not.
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
// - a quantized average, sum, product or softmax has one output step of extra error: the files of
//   `tests/validation/NEON` allow 1. An average cuts the rescaled zero point to a whole number.
// - signed 8-bit weights lie in [−127, 127], as TensorFlow Lite's do: `a64_gemm_s8_4x4` adds two
//   products in 16 bits.
// - a maximum starts from the lowest finite number: `use_inf_as_limit` in `PoolingLayerInfo` has
//   since made that a choice.
// - NaN in a maximum or a clamp is unspecified, and padding may be multiplied or skipped: the
//   headers are silent, and kernels mix `vmaxq_f32` with `std::max`.
// - no gap between images: `TensorInfo` derives every stride from the shape and the padding.
// - no groups; direct convolution has no dilation, and strides up to 3: `NEGEMMConvolutionLayer.h`,
//   `NEDirectConvolutionLayer.h`.
// - pooling has no dilation and no clamp: `PoolingLayerInfo` has neither.
//
// The library's `validate` rejects a padded 1×1 `-gemm` convolution in NHWC with stride 1, a
// quantized `-gemm` one in NHWC with a multiplier of 1 or more, and a quantized NHWC average that
// counts padding. The adapter declines spare rows under a `fully_connected` matrix that spans
// several planes, and a border or a gap between rows of over 1,024 elements. A plan cannot ask for
// those, and the library keeps strides in 32 bits and pads its working memory as it does a tensor.

#include <algorithm>
#include <cfloat>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "kernels/adapters/acl/layer.h"
#include "kernels/adapters/tensors.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::acl {
namespace {

// Every stride but a row's follows from the shape and the padding.
const std::string kNoGaps = "input_batch_stride == dense and output_batch_stride == dense";
const std::string kUnclamped = "output_min == none and output_max == none";

struct Row {
  const char* op;
  Layer::Configure configure;
  std::vector<lf_type> types;  // and f16 beside f32, if the library has it
  std::string suffix;
  std::string domain;
  Isa last_isa = Isa::kNeon;  // for quantized types
  lf_contract contract{};     // but for what AddKernel says of all
};

// One of a row's kernels.
struct Choice {
  const Row& row;
  Isa isa;
};

std::vector<Row> WindowRows() {
  const std::vector f32 = {LF_TYPE_F32}, scaled = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8};
  std::vector filtered = scaled;
  if (kIsCurrent) filtered.push_back(LF_TYPE_QC8);
  const Isa products = kIsCurrent ? Isa::kNeonI8mm : Isa::kNeonDot;
  const Isa depthwise = kIsCurrent ? Isa::kNeonDot : Isa::kNeon;
  // The library's NCHW weights are in PyTorch's order.
  const std::string filters = kNoGaps + " and weight_layout <= oihw";
  const std::string direct =
      filters + " and groups == 1 and dilation == 1x1 and stride <= 3 and kernel == ";
  const std::string pooling = kNoGaps + " and layout <= nchw and dilation == 1x1 and " + kUnclamped;
  return {
      {"fully_connected", &Layer::FullyConnected, scaled, "", kNoGaps, products},
      {"conv", &Layer::GemmConv, filtered, "gemm", filters + " and groups == 1", products},
      {"conv", &Layer::DirectConv, f32, "direct-1x1", direct + "1x1"},
      {"conv", &Layer::DirectConv, f32, "direct-3x3", direct + "3x3"},
      {"conv", &Layer::DirectConv, f32, "direct-5x5", direct + "5x5"},
      {"depthwise_conv", &Layer::DepthwiseConv, filtered, "", filters},
      // The layer has other kernels for these windows, which the search would seldom reach.
      {"depthwise_conv", &Layer::DepthwiseConv, filtered, "3x3",
       filters + " and kernel == 3x3 and stride <= 3", depthwise},
      {"depthwise_conv", &Layer::DepthwiseConv,
       kIsCurrent ? filtered : std::vector{LF_TYPE_F32, LF_TYPE_QU8}, "5x5",
       filters + " and kernel == 5x5 and stride <= 2 and depth_multiplier == 1"},
      {"max_pool", &Layer::MaxPool, {LF_TYPE_F32, LF_TYPE_U8, LF_TYPE_S8}, "", pooling},
      {"avg_pool", &Layer::AvgPool, scaled, "", pooling},
#if LF_ACL_CURRENT
      {"deconv", &Layer::Deconv, filtered, "",
       filters + " and groups == 1 and dilation == 1x1 and adjustment == 0x0 and " + kUnclamped,
       Isa::kNeonDot},
#endif
  };
}

#if LF_ACL_CURRENT
// What the library's own tests allow, and the arguments that they draw: ActivationLayer.cpp and the
// files of Elementwise*.cpp, in tests/validation/NEON. Beside any relative tolerance,
// tests/validation/Validation.h allows an absolute 1e-5.
constexpr struct {
  const char* name;
  double relative = 0, absolute = 0, min = 0, max = 0;
} kFunctions[] = {
    {"abs"},
    {"negate"},
    {"relu"},
    {"leaky_relu"},
    {"clamp"},
    {"scale"},
    {"square"},
    {"round"},
    {"sin", 1e-5, 1e-5, -100, 100},
    {"rsqrt", 1e-6, 1e-5, 1, 100},
    {"exp", 1e-6, 1e-5, -1, 1},
    {"log", 1e-6, 1e-5, FLT_MIN, FLT_MAX},
    {"sqrt", 0.05, 1e-5, 0, 255},
    {"tanh", 0.05, 1e-5, -255, 255},
    {"sigmoid", 0.05, 1e-5, -255, 255},
    {"hardswish", 0.05, 1e-5, -255, 255},
    {"elu", 0.05, 1e-5, -255, 255},
    {"softplus", 1e-5, 1e-5, -40, 40},
    {"silu", 0.05, 1e-5, -255, 255},
    {"gelu_quick", 0.05, 1e-5, -255, 255},
    {"gelu", 0.05, 1e-5, -255, 255},
};

std::vector<Row> TensorRows() {
  std::vector<Row> rows;
  const std::vector f32 = {LF_TYPE_F32}, scaled = {LF_TYPE_F32, LF_TYPE_QU8, LF_TYPE_QS8};
  rows.push_back({"add", &Layer::Add, scaled, "", kUnclamped});
  rows.push_back({"mul", &Layer::Mul, scaled, "", kUnclamped});
  // vexpq_f32 in src/core/NEON/NEMath.inl gives 0 below -86.64, a little above twice the least
  // normal.
  rows.push_back({"softmax",
                  &Layer::Softmax,
                  scaled,
                  "",
                  kNoGaps + " and " + kUnclamped,
                  Isa::kNeon,
                  {.argument_min = -86.639}});
  const std::string matrices =
      kNoGaps + " and weight_batch_stride == dense and order2 <= nk and order == ";
  rows.push_back({"matmul", &Layer::Matmul, f32, "", matrices + "mk"});
  rows.push_back({"matmul", &Layer::Matmul, f32, "km", matrices + "km"});
  const std::string reduction = kNoGaps + " and shape.4 == 0 and shape.5 == 0 and function ";
  rows.push_back({"reduce", &Layer::Reduce, f32, "sum", reduction + "== sum"});
  rows.push_back({"reduce", &Layer::Reduce, f32, "extreme", reduction + ">= max"});
  // Its reciprocal is vinvq_f32, in the same file: an estimate, and two steps of Newton's.
  rows.push_back({"reduce",
                  &Layer::Reduce,
                  f32,
                  "mean",
                  reduction + "== mean",
                  Isa::kNeon,
                  {.extra_error = 2 * FLT_EPSILON}});
  for (const auto& f : kFunctions) {
    rows.push_back({"unary",
                    &Layer::Unary,
                    f32,
                    f.name,
                    kNoGaps + " and function == " + f.name,
                    Isa::kNeon,
                    {.relative_error = f.relative,
                     .absolute_error = f.absolute,
                     .argument_min = f.min,
                     .argument_max = f.max,
                     .ties = LF_TIES_EVEN}});
  }
  for (Row& row : rows) row.contract.tiles = "output.c=16 output.c=4 input.c=16";
  return rows;
}
#endif

struct State {
  const Row& row;
  std::optional<Layer> layer;
  std::string reason;
};

const char* Create(const void* context, const lf_call* call, void** state) {
  const auto& [row, isa] = *static_cast<const Choice*>(context);
  SetProcessor(call->params->threads, isa);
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

void AddKernel(const Row& row, lf_type type, Isa isa) {
  // By Isa.
  constexpr const char* kNames[] = {"neon", "neondot", "neoni8mm", "sme2"};
  constexpr const char* kNeeds[] = {"asimd", "asimd asimddp", "asimd asimddp i8mm",
                                    "asimd asimddp i8mm sme2"};
  const char* isa_name = kNames[static_cast<int>(isa)];
  lf_contract contract = row.contract;
  contract.domain = row.domain.c_str();
  if (contract.tiles == nullptr) contract.tiles = "output.c=16 output.w=8 input.c=16 rows=8";
  contract.cpu = kNeeds[static_cast<int>(isa)];
  contract.writes_borders = contract.extremes_start_finite = true;
  if (type == LF_TYPE_F16) contract.accumulator = LF_ACCUMULATE_F16;
  if (type == LF_TYPE_QS8 || type == LF_TYPE_QC8)
    contract.weight_min = -(contract.weight_max = 127);
  const std::string_view op = row.op;
  if (IsQuantized(type) && (op.ends_with("conv") || op == "fully_connected")) {
    contract.requantization = LF_REQUANTIZE_FIXED_POINT;
  } else if (IsQuantized(type)) {
    contract.extra_error = 1;
  }
  static auto& choices = *new std::deque<Choice>;
  const std::string name = KernelName(TypeName(type), op, "acl", row.suffix, isa_name);
  lf_add_kernel(&recorder::Host(),
                {.name = name.c_str(),
                 .op = row.op,
                 .type = type,
                 .isa = isa_name,
                 .context = &choices.emplace_back(Choice{row, isa}),
                 .create = Create,
                 .plan = Plan,
                 .run = Run,
                 .destroy = Destroy},
                contract);
}

void AddKernels(const Row& row) {
  for (const lf_type type : row.types) {
    for (const Isa isa : {Isa::kNeon, Isa::kNeonDot, Isa::kNeonI8mm}) {
      if (isa <= (IsQuantized(type) ? row.last_isa : Isa::kNeon)) AddKernel(row, type, isa);
    }
    // No other layer asks for it, unless the library was built for it.
    if (type == LF_TYPE_QS8 && row.op == std::string_view("mul")) AddKernel(row, type, Isa::kSme2);
    if (type == LF_TYPE_F32 && HasF16()) AddKernel(row, LF_TYPE_F16, Isa::kNeon);
  }
}

}  // namespace
}  // namespace lanefuzz::acl

LF_PLUGIN(host) {
  namespace acl = lanefuzz::acl;
  lanefuzz::recorder::Attach(host, lanefuzz::recorder::Language::kCxx);
  host->set_library(host, acl::Identity().c_str());
  acl::Initialize();
  static auto& rows = *new std::vector(acl::WindowRows());
#if LF_ACL_CURRENT
  std::ranges::move(acl::TensorRows(), std::back_inserter(rows));
#endif
  for (const acl::Row& row : rows) acl::AddKernels(row);
}
