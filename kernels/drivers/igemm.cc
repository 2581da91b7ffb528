// Convolution and deconv over an indirect-GEMM microkernel.
#include "kernels/drivers/driver.h"
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/indirection.h"
#include "kernels/drivers/weights.h"

namespace lanefuzz::drivers {
namespace {

class IgemmDriver {
 public:
  IgemmDriver(const lf_igemm& igemm, const lf_call& call, Direction direction = Direction::kGather)
      : igemm_(igemm),
        direction_(direction),
        numerics_(Numerics(call)),
        groups_(call.params->groups),
        taps_(Taps(*call.params)),
        depth_(call.input->shape[kChannel] / groups_),
        columns_(call.weights->shape[0] / groups_),
        element_(ElementBytes(*call.output)),
        block_(kBlockTiles * igemm.row_tile),
        height_(igemm.loops_over_rows ? block_ : igemm.row_tile),
        width_(igemm.loops_over_columns ? columns_ : igemm.column_tile),
        weights_(call, numerics_, igemm.packing, igemm.column_tile, groups_),
        indirection_(call, depth_, numerics_.input_zero_point, direction) {}

  void Plan(const lf_call& call, lf_plan& plan) const {
    PlanWindowOutput(call, groups_ * columns_, plan, direction_);
    if (IsPlanar(*call.output)) {
      plan.scratch_bytes = Min(block_, plan.output_shape[kX]) * Min(width_, columns_) * element_ +
                           call.contract->output_slack;
      plan.alignment = element_;
    }
  }

  void Run(const lf_call& call) {
    const lf_tensor& input = *call.input;
    const lf_tensor& output = *call.output;
    indirection_.Update(call, Data(input), input.stride[kY], input.stride[kX]);
    if (indirection_.LacksMemory()) return;
    const size_t group_tiles = DivideUp(columns_, igemm_.column_tile);
    for (size_t n = 0; n < input.shape[kBatch]; ++n) {
      for (size_t group = 0; group < groups_; ++group) {
        const std::byte* image =
            Data(input) + n * input.stride[kBatch] + group * depth_ * ElementBytes(input);
        std::byte* result =
            Data(output) + n * output.stride[kBatch] + group * columns_ * output.stride[kChannel];
        for (int32_t y = call.params->row_begin; y < call.params->row_end; ++y) {
          for (size_t x = 0; x < output.shape[kX]; x += block_) {
            RunBlock(call, indirection_.Windows(image, y, x), Min(block_, output.shape[kX] - x),
                     group * group_tiles, result + y * output.stride[kY] + x * output.stride[kX]);
          }
        }
      }
    }
  }

  bool LacksMemory() const { return weights_.LacksMemory() || indirection_.LacksMemory(); }

 private:
  bool IsPlanar(const lf_tensor& output) const { return output.stride[kChannel] != element_; }

  // One group's channels of `pixels` pixels. A microkernel writes a pixel's channels side by side,
  // so a planar output is transposed out of the scratch.
  void RunBlock(const lf_call& call, const lf_indirection& windows, size_t pixels, size_t tile,
                std::byte* output) const {
    const size_t* stride = call.output->stride;
    for (size_t c = 0; c < columns_; c += width_, ++tile) {
      const size_t columns = Min(width_, columns_ - c);
      if (!IsPlanar(*call.output)) {
        Multiply(windows, pixels, columns, tile, output + c * element_, stride[kX]);
        continue;
      }
      auto* scratch = static_cast<std::byte*>(call.scratch);
      Multiply(windows, pixels, columns, tile, scratch, columns * element_);
      for (size_t i = 0; i < columns; ++i) {
        CopyStrided(element_, pixels, scratch + i * element_, columns * element_,
                    output + (c + i) * stride[kChannel], stride[kX]);
      }
    }
  }

  void Multiply(const lf_indirection& windows, size_t pixels, size_t columns, size_t tile,
                std::byte* output, size_t output_stride) const {
    lf_indirection rows = windows;
    for (size_t x = 0; x < pixels; x += height_) {
      rows.pointers = windows.pointers + x * windows.step;
      igemm_.run(Min(height_, pixels - x), columns, taps_, depth_, &rows, weights_.Tile(tile),
                 output + x * output_stride, output_stride, &numerics_);
    }
  }

  const lf_igemm& igemm_;
  const Direction direction_;
  const lf_numerics numerics_;
  const size_t groups_, taps_;
  const size_t depth_, columns_;  // a group's input and output channels
  const size_t element_;          // of the output
  const size_t block_;            // in pixels
  const size_t height_, width_;   // the most rows and columns of one call
  const PackedWeights weights_;
  Indirection indirection_;
};

struct DeconvDriver : IgemmDriver {
  DeconvDriver(const lf_igemm& igemm, const lf_call& call)
      : IgemmDriver(igemm, call, Direction::kScatter) {}
};

}  // namespace

void DriveIgemm(const lf_igemm* microkernel, lf_kernel* kernel) {
  Drive<IgemmDriver>(microkernel, kernel);
}

void DriveDeconv(const lf_igemm* microkernel, lf_kernel* kernel) {
  Drive<DeconvDriver>(microkernel, kernel);
}

Text Tiles(const lf_igemm& igemm) {
  return Text(igemm.depth_tile != 0 ? "output.w=%zu output.c=%zu input_channels=%zu"
                                    : "output.w=%zu output.c=%zu",
              igemm.row_tile, igemm.column_tile, igemm.depth_tile);
}

}  // namespace lanefuzz::drivers
