// matmul over a GEMM microkernel. The weights may change with each run, so each run packs them.
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/rows.h"

namespace lanefuzz::drivers {
namespace {

class MatmulDriver {
 public:
  MatmulDriver(const lf_gemm& gemm, const lf_call& call)
      : gemm_(gemm), numerics_(Numerics(call)), element_(ElementBytes(*call.input)) {}

  void Plan(const lf_call& call, lf_plan& /*plan*/) {
    rows_ = Extent(*call.output, 1);
    columns_ = Extent(*call.output, 0);
    depth_ = Extent(*call.input, 0);
    height_ = gemm_.loops_over_rows ? rows_ : gemm_.row_tile;
    gathers_ = Stride(*call.input, 0) != element_;
    if (rows_ * columns_ * depth_ == 0) return;
    tile_bytes_ = gemm_.packing.tile_bytes(1, depth_);
    packed_.Resize(
        call.host, "packed weights",
        DivideUp(columns_, gemm_.column_tile) * tile_bytes_ + call.contract->weight_slack,
        gemm_.packing.alignment != 0 ? gemm_.packing.alignment : 4);
    if (gathers_) {
      gathered_.Resize(call.host, "input rows",
                       height_ * depth_ * element_ + call.contract->input_slack, element_);
    }
  }

  void Run(const lf_call& call) const {
    if (columns_ == 0) return;
    if (depth_ == 0) return FillWithBias(call);
    const std::byte* packed_matrix = nullptr;
    for (size_t first = 0; first < CountRows(*call.output); first += rows_) {
      const std::byte* matrix = MatrixOf(*call.weights, call, first);
      if (matrix != packed_matrix) Pack(call, packed_matrix = matrix);
      for (size_t row = 0; row < rows_; row += height_)
        MultiplyRows(call, first + row, Min(height_, rows_ - row));
    }
  }

 private:
  void FillWithBias(const lf_call& call) const {
    constexpr float kZero = 0;
    const bool has_bias = call.bias != nullptr;
    for (size_t row = 0; row < CountRows(*call.output); ++row) {
      CopyStrided(element_, columns_, has_bias ? call.bias->data : &kZero, has_bias ? element_ : 0,
                  RowOf(*call.output, call, row), element_);
    }
  }

  void Pack(const lf_call& call, const std::byte* matrix) const {
    lf_filter filter = {.taps = 1,
                        .depth = depth_,
                        .height = 1,
                        .channel_stride = Stride(*call.weights, 1),
                        .depth_stride = Stride(*call.weights, 0)};
    for (size_t tile = 0, c = 0; c < columns_; ++tile, c += gemm_.column_tile) {
      filter.channels = Min(gemm_.column_tile, columns_ - c);
      filter.weights = matrix + c * filter.channel_stride;
      if (call.bias != nullptr) filter.bias = Data(*call.bias) + c * element_;
      gemm_.packing.pack_tile(&filter, &numerics_, packed_.data() + tile * tile_bytes_);
    }
  }

  void MultiplyRows(const lf_call& call, size_t first, size_t rows) const {
    const size_t stride = gathers_ ? depth_ * element_ : Stride(*call.input, 1);
    for (size_t i = 0; gathers_ && i < rows; ++i)
      GatherRow(call, first + i, gathered_.data() + i * stride);
    const std::byte* input = gathers_ ? gathered_.data() : RowOf(*call.input, call, first);
    std::byte* output = RowOf(*call.output, call, first);
    const size_t width = gemm_.loops_over_columns ? columns_ : gemm_.column_tile;
    for (size_t tile = 0, c = 0; c < columns_; ++tile, c += width) {
      gemm_.run(rows, Min(width, columns_ - c), depth_, input, stride,
                packed_.data() + tile * tile_bytes_, output + c * element_, Stride(*call.output, 1),
                &numerics_);
    }
  }

  const lf_gemm& gemm_;
  const lf_numerics numerics_;
  const size_t element_;
  size_t rows_ = 0, columns_ = 0, depth_ = 0, height_ = 0, tile_bytes_ = 0;
  bool gathers_ = false;
  Buffer packed_, gathered_;
};

}  // namespace

void DriveMatmul(const lf_gemm* microkernel, lf_kernel* kernel) {
  Drive<MatmulDriver>(microkernel, kernel);
}

}  // namespace lanefuzz::drivers
