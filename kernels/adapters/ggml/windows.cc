// Convolutions and pooling. ggml takes an image as (x, y, channel, batch), so one in NHWC is a
// permuted tensor. It has no groups, and pads both sides of an axis alike.
#include "kernels/adapters/ggml/kernels.h"
#include "kernels/adapters/ggml/newer.h"

namespace lanefuzz::ggml {
namespace {

// Our axes are [batch, y, x, channel], and for filters [output channel, y, x, input channel].
const Axes kImage = {2, 1, 3, 0}, kSignal = {2, 3, 0};

// Padding after the input matters only through the number of windows that it makes room for.
void RequireEvenPadding(const Graph& g) {
  const lf_params& p = g.params();
  const auto fits = [&](int axis, int64_t padding, int64_t kernel, int64_t dilation, int stride) {
    const int64_t room = static_cast<int64_t>(g.call().input->shape[axis]) + 2 * padding -
                         (kernel - 1) * dilation - 1;
    return room >= 0 && room / stride + 1 == static_cast<int64_t>(g.call().output->shape[axis]);
  };
  if (!fits(1, p.padding.top, p.kernel.height, p.dilation.height, p.stride.height) ||
      !fits(2, p.padding.left, p.kernel.width, p.dilation.width, p.stride.width))
    throw Declined{"both sides of an axis have the same padding"};
}

// For the functions that take a filter, an image, and then strides, padding and dilations.
Tensor Slide(Graph& g, const auto& function, const Tensor& filter, const Tensor& image,
             const auto&... more) {
  RequireEvenPadding(g);
  const lf_params& p = g.params();
  return Keep("windows", function, g.context(), filter, image, p.stride.width, p.stride.height,
              p.padding.left, p.padding.top, p.dilation.width, p.dilation.height, more...);
}

Tensor SlideAlongRow(Graph& g, const auto& function, const Tensor& filter, const Tensor& signal) {
  RequireEvenPadding(g);
  const lf_params& p = g.params();
  return Keep("windows", function, g.context(), filter, signal, p.stride.width, p.padding.left,
              p.dilation.width);
}

Tensor Filter(Graph& g, const Axes& axes) { return g.Dense(g.View(*g.call().weights, axes)); }

void FinishImage(Graph& g, const Tensor& sums) {
  g.Compute(g.Clamped(g.WithBias(sums, 2)), kImage);
}

void FinishSignal(Graph& g, const Tensor& sums) {
  g.Compute(g.Clamped(g.WithBias(sums, 1)), kSignal);
}

// Models mostly pair f16 weights with an f32 input, which the library narrows again, exactly.
enum Input { kAsItIs, kWidened };

Tensor Image(Graph& g, Input input, const Axes& axes = kImage) {
  const Tensor image = g.View(*g.call().input, axes);
  return input == kWidened ? g.AsF32(image) : image;
}

// What ggml_conv_2d does, but for rounding the patches to f16.
void ConvByF32Patches(Graph& g) {
  const Tensor filter = Filter(g, kImage), image = Image(g, kAsItIs);
  const Tensor patches =
      Slide(g, LF_NAMED(ggml_im2col), filter, image, true, LF_NAMED(GGML_TYPE_F32));
  const Tensor rows = NODE(g, reshape_2d, filter, patches.value->ne[0], filter.value->ne[3]);
  const Tensor sums = NODE(g, mul_mat, rows, patches);
  const Tensor channels_first = g.Clamped(g.WithBias(sums, 0));
  g.Compute(channels_first, {3, 2, 1, 0});
}

template <Input kInput>
void Conv(Graph& g) {
  const Tensor filter = Filter(g, kImage), image = Image(g, kInput);
  FinishImage(g, Slide(g, LF_NAMED(ggml_conv_2d), filter, image));
}

template <Input kInput>
void DirectConv(Graph& g) {
  const Tensor filter = Filter(g, kImage), image = Image(g, kInput);
  FinishImage(g, Slide(g, LF_NAMED(ggml_conv_2d_direct), filter, image));
}

void Conv1d(Graph& g) {
  const Tensor filter = Filter(g, kSignal), signal = Image(g, kAsItIs, kSignal);
  FinishSignal(g, SlideAlongRow(g, LF_NAMED(ggml_conv_1d), filter, signal));
}

// Depthwise weights are [y, x, channel].
void Depthwise(Graph& g) {
  const Tensor filter = Filter(g, {1, 0, kUnit, 2}), image = Image(g, kAsItIs);
  FinishImage(g, Slide(g, LF_NAMED(ggml_conv_2d_dw), filter, image));
}

void Depthwise1d(Graph& g) {
  const Tensor filter = Filter(g, {1, kUnit, 2}), signal = Image(g, kAsItIs, kSignal);
  FinishSignal(g, SlideAlongRow(g, LF_NAMED(ggml_conv_1d_dw), filter, signal));
}

// Channels are innermost in both filter and image, or in neither, as in test_conv_2d_dw of
// tests/test-backend-ops.cpp.
template <Input kInput>
void DirectDepthwise(Graph& g) {
  Tensor filter, image;
  if (g.params().layout == LF_NHWC) {
    filter = NODE(g, permute, Filter(g, {2, kUnit, 1, 0}), 3, 2, 0, 1);
    image = NODE(g, permute, Image(g, kInput, {3, 2, 1, 0}), 2, 0, 1, 3);
  } else {
    filter = Filter(g, {1, 0, kUnit, 2});
    image = Image(g, kInput);
  }
  FinishImage(g, Slide(g, LF_NAMED(ggml_conv_2d_dw_direct), filter, image));
}

// A case has no layout but NHWC, and the library none but NCHW.
void Deconv(Graph& g) {
  const lf_size stride = g.params().stride;
  if (stride.height != stride.width) throw Declined{"both axes have the same stride"};
  const Tensor filter = Filter(g, {2, 1, 0, 3}), image = g.Dense(Image(g, kWidened));
  FinishImage(g, NODE(g, conv_transpose_2d_p0, filter, image, stride.width));
}

void Deconv1d(Graph& g) {
  const Tensor filter = Filter(g, {2, 0, 3}), signal = g.Dense(Image(g, kWidened, kSignal));
  FinishSignal(g, NODE(g, conv_transpose_1d, filter, signal, g.params().stride.width, 0, 1));
}

void Pool(Graph& g, Named<ggml_op_pool> kind) {
  RequireEvenPadding(g);
  const lf_params& p = g.params();
  FinishImage(g, NODE(g, pool_2d, Image(g, kAsItIs), kind, p.kernel.width, p.kernel.height,
                      p.stride.width, p.stride.height, static_cast<float>(p.padding.left),
                      static_cast<float>(p.padding.top)));
}

void Pool1d(Graph& g, Named<ggml_op_pool> kind) {
  RequireEvenPadding(g);
  const lf_params& p = g.params();
  FinishImage(
      g, NODE(g, pool_1d, Image(g, kAsItIs), kind, p.kernel.width, p.stride.width, p.padding.left));
}

const std::string kAlongRows =
    " and kernel.h == 1 and stride.h == 1 and padding.top == 0 and padding.bottom == 0";
const std::string kOneRow = kAlongRows + " and input.h == 1 and dilation.h == 1";

void AddConvolutions() {
  constexpr lf_type kF32 = LF_TYPE_F32, kF16 = LF_TYPE_F16;
  const lf_contract sums = {.tiles = "input.c=16 output.c=16"};
  const std::string any = "groups == 1 and weight_layout <= hwio";
  // im2col asserts that the pixels of a row are adjacent.
  const std::string planar = any + " and layout == nchw";
  Add({"conv", "im2col", {kF32}, ConvByF32Patches, planar, sums});
  Add({"conv", "im2col", {kF16}, Conv<kAsItIs>, planar, sums});
  Add({"conv", "im2col-widened", {kF16, LF_TYPE_BF16}, Conv<kWidened>, any, sums});
  Add({"conv", "1d", {kF16}, Conv1d, planar + kOneRow, sums});
  if (ggml_conv_2d_direct != nullptr) {
    Add({"conv", "direct", {kF32, kF16}, DirectConv<kAsItIs>, any, sums});
    Add({"conv", "direct-widened", {kF16}, DirectConv<kWidened>, any, sums});
    Add({"conv_hwc2chw", "direct", {kF32}, DirectConv<kAsItIs>, "row_range == 0", sums});
  }

  // ggml_reshape asserts that an image is dense, and so does the direct form when it runs.
  const std::string dense = "depth_multiplier == 1 and weight_layout <= hwio and dense";
  Add({"depthwise_conv", "im2col", {kF16}, Depthwise, dense + " and layout == nchw", sums});
  Add({"depthwise_conv", "1d", {kF16}, Depthwise1d, dense + " and layout == nchw" + kOneRow, sums});
  Add({"depthwise_conv", "direct", {kF32, kF16}, DirectDepthwise<kAsItIs>, dense, sums});
  Add({"depthwise_conv", "direct-widened", {kF16}, DirectDepthwise<kWidened>, dense, sums});

  const std::string plain = any + " and dilation == 1x1 and padding == 0 and adjustment == 0x0";
  Add({"deconv", "", {kF32, kF16}, Deconv, plain, sums});
  Add({"deconv", "1d", {kF32, kF16}, Deconv1d, plain + " and batch == 1" + kOneRow, sums});
}

void AddPooling() {
  const std::string any = "layout <= nchw and dilation == 1x1";
  const auto add = [](const char* op, const char* suffix, auto pool, Named<ggml_op_pool> kind,
                      const std::string& domain) {
    Add({op,
         suffix,
         {LF_TYPE_F32, LF_TYPE_F16},
         [=](Graph& g) { pool(g, kind); },
         domain,
         {.extremes_start_finite = true}});
  };
  const Named<ggml_op_pool> most = LF_NAMED(GGML_OP_POOL_MAX), mean = LF_NAMED(GGML_OP_POOL_AVG);
  add("max_pool", "", Pool, most, any);
  add("max_pool", "1d", Pool1d, most, any + kAlongRows);
  add("avg_pool", "", Pool, mean, any + " and count_padding == true");
  add("avg_pool", "1d", Pool1d, mean, any + " and count_padding == false" + kAlongRows);
}

}  // namespace

void AddWindowKernels() {
  AddConvolutions();
  AddPooling();
}

}  // namespace lanefuzz::ggml
