// The classic operators, through XNNPACK's operator API. Its limits, and where it says so:
// - strides and explicit padding cannot change between set-ups: they are parameters of
//   `xnn_create_*`.
// - one stride a tensor: a pixel's in NHWC, an image's in whole planes in NCHW: the same.
// - NCHW takes 1x1 filters, and 3x3 and 5x5 depthwise ones: `src/operators/convolution-nchw.c`
//   rejects the others.
// - `avg_pool` counts padding in qu8 and not in floats, and has no dilation:
//   `src/operators/average-pooling-nhwc.c`.
//
// The library itself rejects a multiplier of 256 or more, an adjustment that reaches the stride,
// and a qu8 softmax whose output scale is not 1/256 or zero point not 0.
#include <optional>
#include <span>

#include "kernels/adapters/xnnpack/signatures.h"

namespace lanefuzz::xnnpack {
namespace {

struct Functions {
  Family family;
  lf_type type;
  std::string_view name;  // what follows xnn_create_
  void (*create)(Operator&, const lf_call&, const Geometry&);
  void (*run)(Operator&, const lf_call&, const Geometry&);
};

bool IsPlanar(const Functions& functions) {
  return functions.name.find("_nchw_") != std::string_view::npos;
}

// See xnn_is_chw_compatible_config, and its like for f16, in src/xnnpack/hardware-config.h.
bool HasPlanarKernels(lf_type type) {
  return type == LF_TYPE_F16 ? HeldIsa().HasF16Arithmetic()
                             : !kIsCurrent || !HeldIsa().Needs("avx");
}

// XNNPACK takes one stride per tensor, in channels: those of a pixel in NHWC, and those of an image
// in NCHW. Everything else is dense.
size_t ChannelStride(const lf_tensor& tensor, bool planar) {
  const size_t element = ElementBytes(tensor), pixel = tensor.stride[2];
  const size_t height = tensor.shape[1], width = tensor.shape[2];
  const size_t plane = height * width * element, planes = tensor.stride[0] / plane;
  if (!planar && HasStrides(tensor, {height * width * pixel, width * pixel, pixel, element}))
    return pixel / element;
  if (planar && planes >= tensor.shape[3] &&
      HasStrides(tensor, {planes * plane, width * element, element, plane}))
    return planes;
  throw Declined{"XNNPACK cannot be given these strides"};
}

Geometry GeometryOf(const Functions& functions, const lf_call& call) {
  const Family family = functions.family;
  const lf_params& params = *call.params;
  if (family == Family::kBinary) return {};
  if (family == Family::kSoftmax && HasClamp(call))
    throw Declined{"XNNPACK's softmax has no clamp"};
  if (family == Family::kAvgPool && HasPadding(params) &&
      params.count_padding != IsQuantized(params.type)) {
    throw Declined{"XNNPACK counts padding in qu8 averages, and only in those"};
  }
  const bool planar = IsPlanar(functions);
  const size_t input = ChannelStride(*call.input, planar && family != Family::kHwc2Chw);
  const size_t output = ChannelStride(*call.output, planar);
  if (params.same_padding && !planar && family != Family::kDeconv) return {input, output, true};
  const lf_sides& pad = params.padding;
  return {input, output, false, pad.top, pad.right, pad.bottom, pad.left};
}

class ClassicOperator : public Instance {
 public:
  ClassicOperator(const Functions& functions, const lf_call& call)
      : functions_(functions), geometry_(GeometryOf(functions, call)) {
    functions.create(op_, call, geometry_);
  }

  void Plan(const lf_call& call, lf_plan&) override {
    if (GeometryOf(functions_, call) != geometry_)
      throw Declined{"XNNPACK fixes strides and explicit padding when it creates an operator"};
  }

  void Run(const lf_call& call) override {
    functions_.run(op_, call, geometry_);
    // In 2022 its workers spin on, whatever the flags.
    if (!kIsCurrent && functions_.family == Family::kDeconv) LetSleep(call.params->threads);
  }

 private:
  const Functions& functions_;
  const Geometry geometry_;
  Operator op_;
};

#if LF_XNN_CURRENT
#define RESHAPE(name) LF_NAMED(xnn_reshape_##name)
#define PER_CHANNEL(family, stem) OPERATOR(family, QC8, stem##_qs8_qc8w)
#define FLOATS(family, stem) OPERATOR(family, F32, stem##_f32), OPERATOR(family, F16, stem##_f16)
#else
#define RESHAPE(name) nullptr
#define PER_CHANNEL(family, stem) OPERATOR(family, QC8, stem##_qc8)
#define FLOATS(family, stem) OPERATOR(family, F32, stem##_f32)
#endif

#define OPERATOR(family, type, name)                                                     \
  Functions {                                                                            \
    Family::family, LF_TYPE_##type, #name,                                               \
        [](auto&... a) {                                                                 \
          CallCreate<Family::family, LF_TYPE_##type>(LF_NAMED(xnn_create_##name), a...); \
        },                                                                               \
        [](auto&... a) {                                                                 \
          CallRun<Family::family>(RESHAPE(name), LF_NAMED(xnn_setup_##name), a...);      \
        }                                                                                \
  }

#define ARITHMETIC_TYPES(family, stem)                                  \
  OPERATOR(family, F32, stem##_f32), OPERATOR(family, F16, stem##_f16), \
      OPERATOR(family, QU8, stem##_qu8), OPERATOR(family, QS8, stem##_qs8)

constexpr Functions kFullyConnected[] = {ARITHMETIC_TYPES(kFullyConnected, fully_connected_nc)};
constexpr Functions kDeconv[] = {ARITHMETIC_TYPES(kDeconv, deconvolution2d_nhwc)};
constexpr Functions kConv[] = {ARITHMETIC_TYPES(kConv, convolution2d_nhwc),
                               PER_CHANNEL(kConv, convolution2d_nhwc)};
constexpr Functions kDepthwise[] = {ARITHMETIC_TYPES(kDepthwise, convolution2d_nhwc),
                                    PER_CHANNEL(kDepthwise, convolution2d_nhwc)};
constexpr Functions kConvNchw[] = {FLOATS(kConv, convolution2d_nchw)};
constexpr Functions kDepthwiseNchw[] = {FLOATS(kDepthwise, convolution2d_nchw)};
constexpr Functions kHwc2Chw[] = {FLOATS(kHwc2Chw, convolution2d_nchw)};
constexpr Functions kMaxPool[] = {OPERATOR(kMaxPool, F32, max_pooling2d_nhwc_f32),
                                  OPERATOR(kMaxPool, F16, max_pooling2d_nhwc_f16),
                                  OPERATOR(kMaxPool, U8, max_pooling2d_nhwc_u8),
                                  OPERATOR(kMaxPool, S8, max_pooling2d_nhwc_s8)};
constexpr Functions kAvgPool[] = {FLOATS(kAvgPool, average_pooling2d_nhwc),
#if !LF_XNN_AFTER_2024
                                  OPERATOR(kAvgPool, QU8, average_pooling2d_nhwc_qu8)
#endif
};
constexpr Functions kSoftmax[] = {FLOATS(kSoftmax, softmax_nc),
                                  OPERATOR(kSoftmax, QU8, softmax_nc_qu8)};

// The windows that xnn_create_convolution2d_nchw_f32 takes for one filter per channel.
constexpr struct {
  const char* suffix;
  const char* domain;
} kPlanarWindows[] = {
    {"nchw-3x3", "kernel == 3x3 and stride == 1x1 and padding == 1"},
    {"nchw-5x5", "kernel == 5x5 and stride == 1x1 and padding == 2"},
    {"nchw-3x3s2",
     "kernel == 3x3 and stride == 2x2 and padding.top <= 1 and padding.right == 1 and "
     "padding.bottom == 1 and padding.left == 1"},
    {"nchw-5x5s2",
     "kernel == 5x5 and stride == 2x2 and padding.top >= 1 and padding.top <= 2 and "
     "padding.right == 2 and padding.bottom == 2 and padding.left == 2"},
};

// Where a subgraph has the plain name, these are for the strides that it cannot say.
void AddTypes(const char* op, std::span<const Functions> types, const std::string& domain,
              const char* tiles = nullptr, std::string_view suffix = kIsCurrent ? "strided" : "") {
  for (const Functions& functions : types) {
    if (IsPlanar(functions) && !HasPlanarKernels(functions.type)) continue;
    Add({op,
         functions.type,
         std::string(suffix),
         domain,
         {.fixed = functions.family == Family::kBinary
                       ? nullptr
                       : "input_stride output_stride input_batch_stride output_batch_stride",
          .tiles = tiles,
          .skips_zeros = suffix == "nchw-1x1",
          .handles_failed_allocation = true},
         [&functions](const lf_call& call) {
           return std::make_unique<ClassicOperator>(functions, call);
         }});
  }
}

}  // namespace

void AddOperatorKernels() {
  const std::string pixels = "input_batch_stride == 0 and output_batch_stride == 0";
  const std::string filters = "border == 0 and weight_layout <= hwio";
  AddTypes("fully_connected", kFullyConnected, pixels);
  AddTypes("conv", kConv, pixels + " and layout == nhwc");
  AddTypes("deconv", kDeconv, pixels);
  AddTypes("depthwise_conv", kDepthwise, pixels + " and layout == nhwc and " + filters,
           HeldIsa().depthwise_tiles);
  AddTypes("max_pool", kMaxPool, pixels, "output.c=16 window=9 window=8");
  AddTypes("avg_pool", kAvgPool, pixels + " and dilation == 1x1", "output.c=8 window=9 window=8");
#if !LF_XNN_CURRENT
  static constexpr Functions kAdd[] = {ARITHMETIC_TYPES(kBinary, add_nd)};
  static constexpr Functions kMul[] = {ARITHMETIC_TYPES(kBinary, multiply_nd)};
  AddTypes("add", kAdd, "dense", "output.c=16");
  AddTypes("mul", kMul, "dense", "output.c=16");
#endif
  AddTypes("softmax", kSoftmax, pixels, "output.c=20 output.c=16");

  const std::string nchw = "layout == nchw and input_stride == 0 and output_stride == 0 and ";
  AddTypes("conv", kConvNchw,
           nchw + "kernel == 1x1 and stride == 1x1 and padding == 0 and groups == 1",
           "rows=32 output.c=4", "nchw-1x1");
  const std::string depthwise = std::string("depth_multiplier == 1 and ") + filters;
  for (const auto& [suffix, window] : kPlanarWindows) {
    const std::string domain = nchw + window + " and dilation == 1x1 and ";
    const char* tiles = "output.w=4 output.h=4";
    AddTypes("depthwise_conv", kDepthwiseNchw, domain + depthwise, tiles, suffix);
    AddTypes("conv", kConvNchw, domain + "input_channels == 1 and output_channels == 1", tiles,
             suffix);
  }

  // The operator takes any number of input channels. The second kernel keeps a share of the cases
  // for the three that its microkernel is named after.
  const std::string stem =
      "kernel == 3x3 and stride == 2x2 and padding == 1 and row_range == 0 and "
      "input_batch_stride == 0 and output_stride == 0";
  const char* tiles = "output.c=4 output.w=2 output.h=2";
  AddTypes("conv_hwc2chw", kHwc2Chw, stem, tiles, "3x3s2");
  AddTypes("conv_hwc2chw", kHwc2Chw, stem + " and input_channels == 3", tiles, "3x3s2c3");
}

}  // namespace lanefuzz::xnnpack
