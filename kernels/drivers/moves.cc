// transpose and concat both copy one view to another.

#include "kernels/drivers/driver.h"
#include "kernels/drivers/loop_nest.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::drivers {
namespace {

// Copies whole rows where both views have them, and else turns tiles, and else single blocks.
class ViewCopy {
 public:
  explicit ViewCopy(const CopyMicrokernels& microkernels) : microkernels_(microkernels) {}

  void Plan(lf_tensor from, const size_t* to_strides) {
    from.shape[from.rank - 1] /= from.block_elements;
    bytes_ = from.block_bytes;
    loops_ = {from.rank, from.shape, {from.stride, to_strides}};
    turn_ = nullptr;
    if (from.block_elements > 1 || bytes_ > 4 || loops_[0].stride.of[1] != bytes_) return;
    for (size_t level = 1; level < loops_.depth() && turn_ == nullptr; ++level) {
      if (loops_[level].stride.of[0] != bytes_) continue;
      const LoopNest<2>::Loop along_input = loops_[level];
      loops_[level] = loops_[1];
      loops_[1] = along_input;
      turn_ = microkernels_.transpose[bytes_ / 2];
    }
  }

  void Run(const std::byte* from, std::byte* to) const {
    loops_.ForEach(turn_ != nullptr ? 2 : 1, [&](const size_t* at) {
      turn_ != nullptr ? TurnPlane(from + at[0], to + at[1]) : CopyRow(from + at[0], to + at[1]);
    });
  }

 private:
  void CopyRow(const std::byte* from, std::byte* to) const {
    const auto& [count, step] = loops_[0];
    if (step.of[0] == bytes_ && step.of[1] == bytes_)
      return microkernels_.copy_row(count * bytes_, from, to);
    for (size_t i = 0; i < count; ++i)
      microkernels_.copy_row(bytes_, from + i * step.of[0], to + i * step.of[1]);
  }

  void TurnPlane(const std::byte* from, std::byte* to) const {
    const size_t tile = microkernels_.tile, rows = loops_[0].count, columns = loops_[1].count;
    const size_t from_stride = loops_[0].stride.of[0], to_stride = loops_[1].stride.of[1];
    for (size_t row = 0; row < rows; row += tile) {
      for (size_t column = 0; column < columns; column += tile) {
        turn_(Min(tile, rows - row), Min(tile, columns - column),
              from + row * from_stride + column * bytes_, from_stride,
              to + column * to_stride + row * bytes_, to_stride);
      }
    }
  }

  const CopyMicrokernels& microkernels_;
  LoopNest<2> loops_;  // from, to
  size_t bytes_ = 0;
  CopyMicrokernels::Transpose turn_ = nullptr;
};

class TransposeDriver {
 public:
  TransposeDriver(const CopyMicrokernels& microkernels, const lf_call& /*call*/)
      : copy_(microkernels) {}

  void Plan(const lf_call& call, lf_plan& plan) {
    const double* axes = lf_find_field(call.params, "axes")->value;
    lf_tensor turned = *call.input;
    plan.output_rank = turned.rank;
    for (size_t k = 0; k < turned.rank; ++k) {
      const auto axis = static_cast<size_t>(axes[k]);
      turned.shape[k] = plan.output_shape[k] = call.input->shape[axis];
      turned.stride[k] = call.input->stride[axis];
    }
    copy_.Plan(turned, call.output->stride);
  }

  void Run(const lf_call& call) const { copy_.Run(Data(*call.input), Data(*call.output)); }

 private:
  ViewCopy copy_;
};

class ConcatDriver {
 public:
  ConcatDriver(const CopyMicrokernels& microkernels, const lf_call& /*call*/)
      : first_(microkernels), second_(microkernels) {}

  void Plan(const lf_call& call, lf_plan& /*plan*/) {
    const lf_tensor& input = *call.input;
    const auto axis = static_cast<size_t>(lf_value(&call, "axis"));
    first_.Plan(input, call.output->stride);
    second_.Plan(*call.input2, call.output->stride);
    const size_t block = axis + 1 == input.rank ? input.block_elements : 1;
    seam_ = input.shape[axis] / block * call.output->stride[axis];
  }

  void Run(const lf_call& call) const {
    first_.Run(Data(*call.input), Data(*call.output));
    second_.Run(Data(*call.input2), Data(*call.output) + seam_);
  }

 private:
  ViewCopy first_, second_;
  size_t seam_ = 0;
};

}  // namespace

void DriveTranspose(const CopyMicrokernels* microkernels, lf_kernel* kernel) {
  Drive<TransposeDriver>(microkernels, kernel);
}

void DriveConcat(const CopyMicrokernels* microkernels, lf_kernel* kernel) {
  Drive<ConcatDriver>(microkernels, kernel);
}

}  // namespace lanefuzz::drivers
