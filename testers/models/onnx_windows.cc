// Convolutions and pooling.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "testers/models/operation.h"

namespace lanefuzz::models {
namespace {

using Pair = std::array<int64_t, 2>;  // y and x

// The last two of the numbers. A row of pixels has only the last.
Pair Spatial(const auto& numbers, size_t axes, int64_t neutral) {
  Pair pair = {neutral, neutral};
  Require(numbers.empty() || numbers.size() >= axes, "its attributes do not fit its axes");
  for (size_t back = 1; back <= axes && !numbers.empty(); ++back) {
    const auto number = static_cast<double>(numbers[numbers.size() - back]);
    Require(number >= 0 && number <= INT32_MAX, "its attributes are out of range");
    pair[2 - back] = static_cast<int64_t>(number);
  }
  return pair;
}

struct Window {
  Window(const Operation& o, const auto& kernel_shape) : image(o.input(0).shape()) {
    Require(image.size() == 3 || image.size() == 4, "it does not have one or two spatial axes");
    const size_t axes = image.size() - 2;
    input = Spatial(image, axes, 1);
    output = Spatial(o.output.shape(), axes, 1);
    kernel = Spatial(kernel_shape, axes, 1);
    stride = Spatial(o.List("strides"), axes, 1);
    dilation = Spatial(o.List("dilations"), axes, 1);
    std::vector<double> pads = o.List("pads");
    after = Spatial(pads, axes, 0);
    pads.resize(pads.size() / 2);
    before = Spatial(pads, axes, 0);
  }

  // The pixels that `count` windows cover.
  int64_t Reach(int axis, int64_t count) const {
    return (count - 1) * stride[axis] + (kernel[axis] - 1) * dilation[axis] + 1;
  }

  void SplitPadding(int axis, int64_t total, bool odd_one_last) {
    before[axis] = (std::max<int64_t>(total, 0) + (odd_one_last ? 0 : 1)) / 2;
    after[axis] = std::max<int64_t>(total, 0) - before[axis];
  }

  void AddTo(Layer& layer, bool is_same) const {
    layer.line += fmt::format(
        " kernel={} stride={} dilation={} padding={}", fmt::join(kernel, "x"),
        fmt::join(stride, "x"), fmt::join(dilation, "x"),
        is_same ? "same" : fmt::format("{},{},{},{}", before[0], after[1], after[0], before[1]));
    layer.counts = {{"batch", image[0]}, {"input", input[0], fmt::format("x{}", input[1])}};
  }

  const Dims& image;
  Pair input, output, kernel, stride, dilation, before, after;
};

// With ceil_mode, the last window may hang over the padding. Returns whether it does.
bool AddSlidingWindow(const Operation& o, Window w, Layer& layer) {
  bool overhangs = false;
  for (const int axis : {0, 1}) {
    const int64_t needed = w.Reach(axis, w.output[axis]) - w.input[axis];
    if (o.Text("auto_pad").starts_with("SAME")) w.SplitPadding(axis, needed, false);
    overhangs |= needed > w.before[axis] + w.after[axis];
    w.after[axis] = std::max(w.after[axis], needed - w.before[axis]);
  }
  w.AddTo(layer, o.Text("auto_pad") == "SAME_UPPER");
  return overhangs;
}

// The two channel counts of the weights, the first of them for one group.
Pair ChannelsOf(const Operation& o, double groups) {
  const Dims& weights = o.input(1).shape();
  Require(weights.size() == o.input(0).shape().size() && weights.size() > 2 && groups >= 1 &&
              groups <= static_cast<double>(weights[0]),
          "its weights do not fit its input");
  return {weights[0] / static_cast<int64_t>(groups), weights[1]};
}

Layer Conv(const Operation& o) {
  const double groups = o.Number("group", 1);
  const auto [outputs, inputs] = ChannelsOf(o, groups);
  const bool is_depthwise = inputs == 1 && groups > 1;
  Layer layer =
      StartLayer(o, is_depthwise ? "depthwise_conv" : "conv", {"input", "weight", "bias"});
  layer.line += is_depthwise ? fmt::format(" channels={} depth_multiplier={}", groups, outputs)
                             : fmt::format(" groups={} input_channels={} output_channels={}",
                                           groups, inputs, outputs);
  layer.line += fmt::format(" bias={}", o.Has(2));
  AddSlidingWindow(o, Window(o, o.input(1).shape()), layer);
  return layer;
}

Layer ConvTranspose(const Operation& o) {
  const double groups = o.Number("group", 1);
  const auto [inputs, outputs] = ChannelsOf(o, groups);
  Window w(o, o.input(1).shape());
  Pair adjustment = Spatial(o.List("output_padding"), w.image.size() - 2, 0);
  for (const int axis : {0, 1}) {
    if (o.List("output_shape").empty() && !o.Text("auto_pad").starts_with("SAME")) continue;
    const int64_t cropped = w.Reach(axis, w.input[axis]) + adjustment[axis] - w.output[axis];
    w.SplitPadding(axis, cropped, o.Text("auto_pad") == "SAME_UPPER");
    adjustment[axis] += std::max<int64_t>(-cropped, 0);
  }
  Layer layer = StartLayer(o, "deconv", {"input", "weight", "bias"});
  layer.line += fmt::format(" groups={} input_channels={} output_channels={} bias={} adjustment={}",
                            groups, inputs, outputs, o.Has(2), fmt::join(adjustment, "x"));
  w.AddTo(layer, false);
  return layer;
}

Layer Pool(const Operation& o) {
  Layer layer =
      StartLayer(o, o.node.type.ends_with("MaxPool") ? "max_pool" : "avg_pool", {"input"});
  const Dims& image = o.input(0).shape();
  // A global pool has no kernel_shape.
  const Window w(o, o.List("kernel_shape", {image.begin(), image.end()}));
  const bool overhangs = AddSlidingWindow(o, w, layer);
  layer.line += fmt::format(" channels={}", image[1]);
  if (o.Number("count_include_pad", 0) == 0) return layer;
  Require(!overhangs, "only part of its padding counts");
  layer.line += " count_padding=true";
  return layer;
}

}  // namespace

Translators WindowTranslators() {
  return {{"Conv", {Conv, Translator::kClampToo}},
          {"ConvTranspose", {ConvTranspose, Translator::kClampToo}},
          {"MaxPool", {Pool, Translator::kQuantization}},
          {"GlobalMaxPool", {Pool, Translator::kQuantization}},
          {"AveragePool", {Pool, Translator::kClampToo}},
          {"GlobalAveragePool", {Pool, Translator::kClampToo}}};
}

}  // namespace lanefuzz::models
