// Kernels for vectors of any length.
#ifndef LANEFUZZ_KERNELS_BUILTIN_SCALABLE_H_
#define LANEFUZZ_KERNELS_BUILTIN_SCALABLE_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/drivers/elementwise.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::builtin {

// Each tile that is left at 0 is a vector of 32-bit lanes.
struct ScalableKernels {
  size_t registers;  // to a vector
  lf_gemm gemm[2];   // f32 and qs8
  lf_depthwise depthwise[2];
  lf_block_dot q4_0;
  drivers::BinaryMicrokernel add;
  drivers::UnaryMicrokernels unary;
  drivers::ReduceMicrokernels reduce;
  drivers::SoftmaxMicrokernel softmax;
};

extern const ScalableKernels kSve, kRvv;
extern const lf_gemm kSmeGemm;

void AddScalableKernels(const lf_host* host, const ScalableKernels& kernels, lf_vectors vectors);
void AddSmeKernel(const lf_host* host, const lf_gemm& gemm);

}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_SCALABLE_H_
