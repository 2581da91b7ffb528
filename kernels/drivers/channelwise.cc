// depthwise_conv and pooling in NHWC: the operators whose window stays within one channel.
#include "kernels/drivers/driver.h"
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/indirection.h"
#include "kernels/drivers/weights.h"

namespace lanefuzz::drivers {
namespace {

class ChannelwiseDriver {
 public:
  void Plan(const lf_call& call, lf_plan& plan) {
    PlanWindowOutput(call, channels_, plan);
    if (Taps(*call.params) > microkernel_.pass_taps) {
      plan.scratch_bytes =
          RoundUp(channels_, microkernel_.channel_tile) * microkernel_.accumulator_bytes;
    }
    if (multiplier_ > 1) {
      const lf_tensor& input = *call.input;
      const size_t bytes = input.shape[kY] * input.shape[kX] * channels_ * ElementBytes(input);
      expanded_.Resize(call.host, "expanded input", bytes + call.contract->input_slack,
                       ElementBytes(input));
    }
  }

  void Run(const lf_call& call) {
    ForEachRow(call,
               [&](size_t /*y*/, auto run) { run(0, call.output->shape[kX], weights_.Tile(0)); });
  }

  bool LacksMemory() const {
    return weights_.LacksMemory() || indirection_.LacksMemory() || expanded_.LacksMemory();
  }

 protected:
  // Calls visit(y, run) for each output row, where run(x, pixels, weights) computes part of it.
  template <typename Visit>
  void ForEachRow(const lf_call& call, Visit visit) {
    const lf_tensor& output = *call.output;
    for (size_t n = 0; n < output.shape[kBatch]; ++n) {
      const std::byte* image = PrepareImage(call, n);
      if (indirection_.LacksMemory()) return;
      for (size_t y = 0; y < output.shape[kY]; ++y) {
        visit(y, [&](size_t x, size_t pixels, const void* weights) {
          const lf_indirection windows = indirection_.Windows(image, y, x);
          microkernel_.run(pixels, channels_, Taps(*call.params), &windows, weights,
                           Pixel(output, n, y, x), output.stride[kX], call.scratch, &numerics_);
        });
      }
    }
  }

  const lf_numerics& numerics() const { return numerics_; }

  ChannelwiseDriver(const lf_depthwise& microkernel, const lf_call& call, uint32_t padding)
      : microkernel_(microkernel),
        numerics_(Numerics(call)),
        multiplier_(call.params->depth_multiplier),
        channels_(call.input->shape[kChannel] * multiplier_),
        indirection_(call, channels_, padding) {
    if (call.weights != nullptr) {
      weights_ = PackedWeights(call, numerics_, microkernel.packing, microkernel.channel_tile);
    }
  }

 private:
  // Returns image `n` with an input channel for every output channel, and fits the table to it.
  const std::byte* PrepareImage(const lf_call& call, size_t n) {
    const lf_tensor& input = *call.input;
    const std::byte* image = Data(input) + n * input.stride[kBatch];
    if (multiplier_ == 1) {
      indirection_.Update(call, image, input.stride[kY], input.stride[kX]);
      return image;
    }
    const size_t element = ElementBytes(input);
    const size_t pixel_stride = channels_ * element;
    std::byte* pixel = expanded_.data();
    for (size_t y = 0; y < input.shape[kY]; ++y) {
      for (size_t x = 0; x < input.shape[kX]; ++x, pixel += pixel_stride) {
        const std::byte* from = image + y * input.stride[kY] + x * input.stride[kX];
        for (size_t m = 0; m < multiplier_; ++m) {
          CopyStrided(element, input.shape[kChannel], from, element, pixel + m * element,
                      multiplier_ * element);
        }
      }
    }
    indirection_.Update(call, expanded_.data(), input.shape[kX] * pixel_stride, pixel_stride);
    return expanded_.data();
  }

  const lf_depthwise& microkernel_;
  const lf_numerics numerics_;
  const size_t multiplier_;
  const size_t channels_;  // of the output
  Indirection indirection_;
  PackedWeights weights_;
  Buffer expanded_;
};

struct DepthwiseDriver : ChannelwiseDriver {
  DepthwiseDriver(const lf_depthwise& microkernel, const lf_call& call)
      : ChannelwiseDriver(microkernel, call, Numerics(call).input_zero_point) {}
};

struct MaxPoolDriver : ChannelwiseDriver {
  // The bits of -infinity or of the least integer, by lf_element.
  static constexpr uint32_t kLowest[] = {0xFF800000, 0xFC00, 0x00, 0x80};

  MaxPoolDriver(const lf_depthwise& microkernel, const lf_call& call)
      : ChannelwiseDriver(microkernel, call, kLowest[call.input->element]) {}
};

class AvgPoolDriver : public DepthwiseDriver {
 public:
  using DepthwiseDriver::DepthwiseDriver;

  void Run(const lf_call& call) {
    const size_t width = call.output->shape[kX];
    const float ratio = numerics().input_scale / numerics().output_scale;
    ForEachRow(call, [&](size_t y, auto run) {
      for (size_t x = 0, end = 0; x < width; x = end) {
        const size_t divisor = Divisor(call, y, x);
        end = x + 1;
        while (end < width && Divisor(call, y, end) == divisor) ++end;
        const float multiplier = ratio / static_cast<float>(divisor);
        run(x, end - x, &multiplier);
      }
    });
  }

 private:
  // Along one axis, of a window that starts `start` into the padded input.
  static size_t TapsInside(size_t start, size_t padding, size_t input, size_t kernel,
                           size_t dilation) {
    const auto before = [&](size_t edge) {
      return edge > start ? Min(DivideUp(edge - start, dilation), kernel) : 0;
    };
    return before(padding + input) - before(padding);
  }

  // The sum of an empty window is zero, so any divisor will do.
  static size_t Divisor(const lf_call& call, size_t y, size_t x) {
    const lf_params& p = *call.params;
    if (p.count_padding) return Taps(p);
    const size_t* input = call.input->shape;
    const size_t inside =
        TapsInside(y * p.stride.height, p.padding.top, input[kY], p.kernel.height,
                   p.dilation.height) *
        TapsInside(x * p.stride.width, p.padding.left, input[kX], p.kernel.width, p.dilation.width);
    return inside != 0 ? inside : 1;
  }
};

}  // namespace

void DriveDepthwise(const lf_depthwise* microkernel, lf_kernel* kernel) {
  Drive<DepthwiseDriver>(microkernel, kernel);
}

void DriveMaxPool(const lf_depthwise* microkernel, lf_kernel* kernel) {
  Drive<MaxPoolDriver>(microkernel, kernel);
}

void DriveAvgPool(const lf_depthwise* microkernel, lf_kernel* kernel) {
  Drive<AvgPoolDriver>(microkernel, kernel);
}

Text Tiles(const lf_depthwise& depthwise) {
  return Text(depthwise.pass_taps != 0 ? "output.c=%zu window=%zu" : "output.c=%zu",
              depthwise.channel_tile, depthwise.pass_taps);
}

}  // namespace lanefuzz::drivers
