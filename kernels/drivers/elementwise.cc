#include "kernels/drivers/elementwise.h"

#include "kernels/drivers/driver.h"

namespace lanefuzz::drivers {
namespace {

class BinaryDriver {
 public:
  BinaryDriver(const BinaryMicrokernel& microkernel, const lf_call& /*call*/)
      : microkernel_(microkernel) {}

  // Merges neighbouring axes along which the same operands broadcast, so that runs are long.
  void Plan(const lf_call& call, lf_plan& plan) {
    const lf_tensor& first = *call.input;
    const lf_tensor& second = *call.input2;
    plan.output_rank = first.rank;
    Loop* last = loops_;
    *last = {.count = 1};
    for (size_t axis = first.rank; axis-- > 0;) {
      const size_t count = first.shape[axis] == 1 ? second.shape[axis] : first.shape[axis];
      plan.output_shape[axis] = count;
      if (count == 1) continue;
      const Loop next = {count, Stride(first, axis), Stride(second, axis),
                         call.output->stride[axis]};
      if (last->count == 1) {
        *last = next;
      } else if (next.first == last->count * last->first &&
                 next.second == last->count * last->second) {
        last->count *= count;
      } else {
        *++last = next;
      }
    }
    outermost_ = last - loops_;

    // A microkernel broadcasts only its second operand.
    swapped_ = loops_[0].first == 0;
    lf_call ordered = call;
    if (swapped_) {
      ordered.input = &second;
      ordered.input2 = &first;
    }
    numerics_ = Numerics(ordered);
  }

  void Run(const lf_call& call) const {
    RunLoop(outermost_, Data(*call.input), Data(*call.input2), Data(*call.output));
  }

 private:
  struct Loop {
    size_t count;
    size_t first, second, output;  // strides: 0 where an operand broadcasts
  };

  static size_t Stride(const lf_tensor& tensor, size_t axis) {
    return tensor.shape[axis] == 1 ? 0 : tensor.stride[axis];
  }

  void RunLoop(size_t level, const std::byte* first, const std::byte* second,
               std::byte* output) const {
    const Loop& loop = loops_[level];
    if (level == 0) {
      const auto run = loop.first == loop.second ? microkernel_.run : microkernel_.run_broadcast;
      run(loop.count, swapped_ ? second : first, swapped_ ? first : second, output, &numerics_);
      return;
    }
    for (size_t i = 0; i < loop.count; ++i) {
      RunLoop(level - 1, first + i * loop.first, second + i * loop.second,
              output + i * loop.output);
    }
  }

  const BinaryMicrokernel& microkernel_;
  lf_numerics numerics_ = {};
  Loop loops_[LF_MAX_RANK] = {};  // innermost first
  size_t outermost_ = 0;
  bool swapped_ = false;
};

class SoftmaxDriver {
 public:
  SoftmaxDriver(const SoftmaxMicrokernel& microkernel, const lf_call& call)
      : microkernel_(microkernel), numerics_(Numerics(call)) {}

  void Plan(const lf_call& /*call*/, lf_plan& /*plan*/) const {}

  void Run(const lf_call& call) const {
    const size_t* shape = call.input->shape;
    for (size_t n = 0; n < shape[kBatch]; ++n) {
      for (size_t y = 0; y < shape[kY]; ++y) {
        for (size_t x = 0; x < shape[kX]; ++x) {
          microkernel_.run(shape[kChannel], Pixel(*call.input, n, y, x),
                           Pixel(*call.output, n, y, x), &numerics_);
        }
      }
    }
  }

 private:
  const SoftmaxMicrokernel& microkernel_;
  const lf_numerics numerics_;
};

}  // namespace

void DriveBinary(const BinaryMicrokernel* microkernel, lf_kernel* kernel) {
  Drive<BinaryDriver>(microkernel, kernel);
}

void DriveSoftmax(const SoftmaxMicrokernel* microkernel, lf_kernel* kernel) {
  Drive<SoftmaxDriver>(microkernel, kernel);
}

}  // namespace lanefuzz::drivers
