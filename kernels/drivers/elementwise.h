// add, mul and softmax: the operators that work along runs of consecutive elements.
#ifndef LANEFUZZ_KERNELS_DRIVERS_ELEMENTWISE_H_
#define LANEFUZZ_KERNELS_DRIVERS_ELEMENTWISE_H_

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// Serves an operator that commutes. In `numerics`, the second operand stands for the weights. The
// output may be either operand.
struct BinaryMicrokernel {
  using Run = void (*)(size_t count, const void* first, const void* second, void* output,
                       const lf_numerics* numerics);
  size_t tile;
  Run run;
  Run run_broadcast;  // the second operand is one element
};

struct SoftmaxMicrokernel {
  size_t tile;
  void (*run)(size_t channels, const void* input, void* output, const lf_numerics* numerics);
};

void DriveBinary(const BinaryMicrokernel* microkernel, lf_kernel* kernel);
void DriveSoftmax(const SoftmaxMicrokernel* microkernel, lf_kernel* kernel);

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_ELEMENTWISE_H_
