#include "kernels/drivers/planar.h"

#include <cstring>

#include "kernels/drivers/driver.h"
#include "kernels/drivers/weights.h"

namespace lanefuzz::drivers {
namespace {

class PlanarDriver {
 public:
  PlanarDriver(const PlanarMicrokernel& microkernel, const lf_call& call)
      : microkernel_(microkernel),
        numerics_(Numerics(call)),
        taps_(Taps(*call.params)),
        phases_(call.params->stride.width),
        weights_(call, numerics_, microkernel.packing, 1),
        offsets_(static_cast<size_t*>(call.host->allocate(
            call.host, "tap offsets", taps_ * sizeof(size_t), alignof(size_t)))) {}

  void Plan(const lf_call& call, lf_plan& plan) {
    const lf_params& p = *call.params;
    const size_t* input = call.input->shape;
    PlanWindowOutput(call, input[kChannel] * p.depth_multiplier, plan);

    // A spare vector ends each phase, since both microkernels work in whole ones.
    const size_t padded_width = input[kX] + p.padding.left + p.padding.right;
    phase_bytes_ = (DivideUp(padded_width, phases_) + microkernel_.lanes) * microkernel_.lane_bytes;
    row_bytes_ = phases_ * phase_bytes_;
    plan.scratch_bytes = staged_bytes_ =
        (input[kY] + p.padding.top + p.padding.bottom) * row_bytes_;

    size_t* offset = offsets_;
    for (size_t kx = 0; kx < static_cast<size_t>(p.kernel.width); ++kx) {
      for (size_t ky = 0; ky < static_cast<size_t>(p.kernel.height); ++ky) {
        *offset++ = Offset(ky * p.dilation.height, kx * p.dilation.width);
      }
    }
  }

  void Run(const lf_call& call) const {
    const lf_params& p = *call.params;
    const lf_tensor& input = *call.input;
    const lf_tensor& output = *call.output;
    auto* staged = static_cast<std::byte*>(call.scratch);
    // Staging leaves the padding as it is, so one fill serves every plane.
    FillWithPadding(staged);
    for (size_t n = 0; n < input.shape[kBatch]; ++n) {
      for (size_t c = 0, channel = 0; c < input.shape[kChannel]; ++c) {
        Stage(call, Data(input) + n * input.stride[kBatch] + c * input.stride[kChannel], staged);
        for (int32_t m = 0; m < p.depth_multiplier; ++m, ++channel) {
          std::byte* plane =
              Data(output) + n * output.stride[kBatch] + channel * output.stride[kChannel];
          microkernel_.convolve(output.shape[kY], output.shape[kX], taps_, offsets_,
                                {staged, p.stride.height * row_bytes_}, weights_.Tile(channel),
                                {plane, output.stride[kY]}, &numerics_);
        }
      }
    }
  }

  bool LacksMemory() const { return weights_.LacksMemory() || offsets_ == nullptr; }

 private:
  // Where (y, x) of the padded plane is staged.
  size_t Offset(size_t y, size_t x) const {
    return y * row_bytes_ + x % phases_ * phase_bytes_ + x / phases_ * microkernel_.lane_bytes;
  }

  // Doubles the filled part each time. The zero point of a float type is 0, the bits of 0.0f.
  void FillWithPadding(std::byte* staged) const {
    std::memcpy(staged, &numerics_.input_zero_point, microkernel_.lane_bytes);
    for (size_t filled = microkernel_.lane_bytes; filled < staged_bytes_; filled *= 2) {
      std::memcpy(staged + filled, staged, Min(filled, staged_bytes_ - filled));
    }
  }

  void Stage(const lf_call& call, std::byte* plane, std::byte* staged) const {
    const lf_tensor& input = *call.input;
    const lf_sides& padding = call.params->padding;
    for (size_t x = 0; x < Min(phases_, input.shape[kX]); ++x) {
      microkernel_.stage(input.shape[kY], input.shape[kX] - x, phases_,
                         {plane + x * input.stride[kX], input.stride[kY]},
                         {staged + Offset(padding.top, padding.left + x), row_bytes_}, &numerics_);
    }
  }

  const PlanarMicrokernel& microkernel_;
  const lf_numerics numerics_;
  const size_t taps_, phases_;
  const PackedWeights weights_;
  size_t* const offsets_;
  size_t phase_bytes_ = 0;
  size_t row_bytes_ = 0;
  size_t staged_bytes_ = 0;
};

}  // namespace

void DrivePlanar(const PlanarMicrokernel* microkernel, lf_kernel* kernel) {
  Drive<PlanarDriver>(microkernel, kernel);
}

}  // namespace lanefuzz::drivers
