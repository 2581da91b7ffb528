// fully_connected over a GEMM microkernel.
#include "kernels/drivers/driver.h"
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/weights.h"

namespace lanefuzz::drivers {
namespace {

class GemmDriver {
 public:
  GemmDriver(const lf_gemm& gemm, const lf_call& call)
      : gemm_(gemm),
        numerics_(Numerics(call)),
        weights_(call, numerics_, gemm.packing, gemm.column_tile) {}

  // Merges the axes that are evenly spaced in both tensors, so that row tiles run across them.
  // The pixels of one image always are, so at most two loops remain.
  void Plan(const lf_call& call, lf_plan& /*plan*/) {
    loops_[0] = loops_[1] = {.count = 1};
    Loop* last = loops_;
    for (int axis = kX; axis >= kBatch; --axis) {
      const Loop next = {call.input->shape[axis], call.input->stride[axis],
                         call.output->stride[axis]};
      if (next.count == 1) continue;
      if (last->count == 1) {
        *last = next;
      } else if (next.input_stride == last->count * last->input_stride &&
                 next.output_stride == last->count * last->output_stride) {
        last->count *= next.count;
      } else {
        *++last = next;
      }
    }
  }

  void Run(const lf_call& call) const {
    const Loop& images = loops_[1];
    for (size_t i = 0; i < images.count; ++i) {
      Multiply(call, Data(*call.input) + i * images.input_stride,
               Data(*call.output) + i * images.output_stride);
    }
  }

  bool LacksMemory() const { return weights_.LacksMemory(); }

 private:
  struct Loop {
    size_t count, input_stride, output_stride;
  };

  void Multiply(const lf_call& call, const std::byte* input, std::byte* output) const {
    const Loop rows = loops_[0];
    const size_t depth = call.input->shape[kChannel];
    const size_t columns = call.output->shape[kChannel];
    const size_t element = ElementBytes(*call.output);
    const size_t height = gemm_.loops_over_rows ? rows.count : gemm_.row_tile;
    const size_t width = gemm_.loops_over_columns ? columns : gemm_.column_tile;
    const size_t block = kBlockTiles * height;
    for (size_t begin = 0; begin < rows.count; begin += block) {
      const size_t end = Min(begin + block, rows.count);
      for (size_t tile = 0, c = 0; c < columns; ++tile, c += width) {
        for (size_t row = begin; row < end; row += height) {
          gemm_.run(Min(height, end - row), Min(width, columns - c), depth,
                    input + row * rows.input_stride, rows.input_stride, weights_.Tile(tile),
                    output + row * rows.output_stride + c * element, rows.output_stride,
                    &numerics_);
        }
      }
    }
  }

  const lf_gemm& gemm_;
  const lf_numerics numerics_;
  const PackedWeights weights_;
  Loop loops_[2] = {};  // over the pixels, innermost first
};

}  // namespace

void DriveGemm(const lf_gemm* microkernel, lf_kernel* kernel) {
  Drive<GemmDriver>(microkernel, kernel);
}

Text Tiles(const lf_gemm& gemm) {
  return Text(gemm.depth_tile != 0 ? "rows=%zu output.c=%zu input.c=%zu" : "rows=%zu output.c=%zu",
              gemm.row_tile, gemm.column_tile, gemm.depth_tile);
}

}  // namespace lanefuzz::drivers
