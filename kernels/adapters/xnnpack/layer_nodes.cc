// Products, convolutions and pooling, as nodes of a subgraph.
#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/subgraph.h"

#if LF_XNN_CURRENT
namespace lanefuzz::xnnpack {
namespace {

// Weights that are not constant are packed at each run.
void FullyConnectedNode(Subgraph& g, bool has_constant_weights) {
  const bool is_transposed = g.call.params->transposed_weights;
  const Subgraph::View view = is_transposed ? Transposed : DimsOf;
  const uint32_t input = g.Input();
  const uint32_t weights = has_constant_weights ? g.Constant("weights", view, is_transposed ? 1 : 0)
                                                : g.Input("weights", view);
  const uint32_t bias = g.Constant("bias");
  g.Define(LF_NAMED(xnn_define_fully_connected), g.Min(), g.Max(), input, weights, bias, g.Output(),
           is_transposed ? recorder::Term<int>(LF_NAMED(XNN_FLAG_TRANSPOSE_WEIGHTS)) : 0);
}

void MatmulNode(Subgraph& g, bool has_constant_weights) {
  const bool is_transposed = Is(g.call, "order2", "nk");
  const Subgraph::View view = is_transposed ? DimsOf : Transposed;
  const uint32_t input = g.Input();
  const uint32_t weights =
      has_constant_weights ? g.Constant("weights", view) : g.Input("weights", view);
  g.Define(LF_NAMED(xnn_define_batch_matrix_multiply), input, weights, g.Output(),
           is_transposed ? recorder::Term<int>(LF_NAMED(XNN_FLAG_TRANSPOSE_B)) : 0);
}

// `rest` is what comes between the window and the clamp, and `constants` what follows the input.
void DefineWindow(Subgraph& g, const auto& function, const auto& constants, const auto&... rest) {
  const lf_params& p = *g.call.params;
  const lf_sides pad = p.same_padding ? lf_sides{} : p.padding;
  const uint32_t input = g.Input();
  std::apply(
      [&](auto... ids) {
        g.Define(
            function, pad.top, pad.right, pad.bottom, pad.left, p.kernel.height, p.kernel.width,
            p.stride.height, p.stride.width, rest..., g.Min(), g.Max(), input, ids..., g.Output(),
            p.same_padding ? recorder::Term<int>(LF_NAMED(XNN_FLAG_TENSORFLOW_SAME_PADDING)) : 0);
      },
      constants);
}

void ConvNode(Subgraph& g) {
  const lf_params& p = *g.call.params;
  DefineWindow(g, LF_NAMED(xnn_define_convolution_2d),
               std::array{g.Constant("weights"), g.Constant("bias")}, p.dilation.height,
               p.dilation.width, p.groups, g.call.input->shape[3] / p.groups,
               g.call.output->shape[3] / p.groups);
}

void DepthwiseNode(Subgraph& g) {
  const lf_params& p = *g.call.params;
  const auto filter = [](const lf_tensor& w) {
    return Dims{1, w.shape[0], w.shape[1], w.shape[2]};
  };
  DefineWindow(g, LF_NAMED(xnn_define_depthwise_convolution_2d),
               std::array{g.Constant("weights", filter, 3), g.Constant("bias")}, p.dilation.height,
               p.dilation.width, p.depth_multiplier, g.call.input->shape[3]);
}

void DeconvNode(Subgraph& g) {
  const lf_params& p = *g.call.params;
  const uint32_t input = g.Input(), weights = g.Constant("weights"), bias = g.Constant("bias");
  g.Define(LF_NAMED(xnn_define_deconvolution_2d), p.padding.top, p.padding.right, p.padding.bottom,
           p.padding.left, p.adjustment.height, p.adjustment.width, p.kernel.height, p.kernel.width,
           p.stride.height, p.stride.width, p.dilation.height, p.dilation.width, p.groups,
           g.call.input->shape[3] / p.groups, g.call.output->shape[3] / p.groups, g.Min(), g.Max(),
           input, weights, bias, g.Output(), 0);
}

void MaxPoolNode(Subgraph& g) {
  const lf_size dilation = g.call.params->dilation;
  DefineWindow(g, LF_NAMED(xnn_define_max_pooling_2d), std::tuple(), dilation.height,
               dilation.width);
}

void AvgPoolNode(Subgraph& g) {
  DefineWindow(g, LF_NAMED(xnn_define_average_pooling_2d), std::tuple());
}

}  // namespace

void AddLayerNodes() {
  const auto fully_connected = [](Subgraph& g) { FullyConnectedNode(g, true); };
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_QU8, LF_TYPE_QS8, LF_TYPE_QC8}) {
    AddNode({"fully_connected", type}, fully_connected);
    if (type == LF_TYPE_F16 && LF_XNN_AFTER_2024 == 0) continue;
    AddNode({"conv", type, "", "layout == nhwc"}, ConvNode);
    AddNode({"depthwise_conv", type, "", "layout == nhwc", {.tiles = HeldIsa().depthwise_tiles}},
            DepthwiseNode);
    // A deconvolution has no flag for TensorFlow's padding.
    AddNode({"deconv", type, "", "padding >= 0"}, DeconvNode);
  }
  AddNode({"fully_connected", LF_TYPE_F32, "dynamic"},
          [](Subgraph& g) { FullyConnectedNode(g, false); });
  for (const std::string format : {"qc8", "qc4"}) {
    AddNode({"fully_connected", LF_TYPE_F32, format, "weight_type == " + format}, fully_connected);
  }
  const std::string matrices = "order == mk and order2 <= nk";
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16}) {
    AddNode({"matmul", type, "", matrices}, [](Subgraph& g) { MatmulNode(g, false); });
    AddNode({"avg_pool",
             type,
             "",
             "dilation == 1x1 and count_padding == false",
             {.tiles = "output.c=8 window=9 window=8"}},
            AvgPoolNode);
  }
  AddNode(
      {"matmul", LF_TYPE_F32, "constant", matrices}, [](Subgraph& g) { MatmulNode(g, true); },
      /*waits_for_data=*/true);
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_U8, LF_TYPE_S8})
    AddNode({"max_pool", type, "", "", {.tiles = "output.c=16 window=9 window=8"}}, MaxPoolNode);
}

}  // namespace lanefuzz::xnnpack
#endif
