// Drivers tile an operator over a microkernel. Each Drive function fills in the context and the
// functions of `kernel`, and leaves its name, operator, type and ISA to the caller. The
// microkernel's descriptor is not copied: it must live as long as the kernel does.
//
// The host holds the drivers for users' microkernels. The built-in kernels link a copy of their
// own, so that the same code is also fuzzed under the sanitizers.
#ifndef LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_
#define LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_

#include <cstdio>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// fully_connected.
void DriveGemm(const lf_gemm* microkernel, lf_kernel* kernel);

// matmul, in every order and with any extent 0.
void DriveMatmul(const lf_gemm* microkernel, lf_kernel* kernel);
inline constexpr char kMatmulDomain[] = "broadcast <= groups and bias <= true and empty <= 1";

// fully_connected and matmul. It takes the cases of this domain whose rows are whole input blocks.
void DriveBlockDot(const lf_block_dot* microkernel, lf_kernel* kernel);
const char* BlockDotDomain(const char* op);
size_t InputBlock(lf_input_rounding rounding);

// A convolution of an NHWC input, with groups and dilation, into an output of either layout. It
// writes the rows from `row_begin` to `row_end`.
void DriveIgemm(const lf_igemm* microkernel, lf_kernel* kernel);

// Taps that meet no input point to the zero buffer.
void DriveDeconv(const lf_igemm* microkernel, lf_kernel* kernel);

// These take NHWC. Each call of an avg_pool microkernel has pixels with the same divisor.
void DriveDepthwise(const lf_depthwise* microkernel, lf_kernel* kernel);
void DriveMaxPool(const lf_depthwise* microkernel, lf_kernel* kernel);
void DriveAvgPool(const lf_depthwise* microkernel, lf_kernel* kernel);

// snprintf rather than std::string, which MSan cannot see into.
struct Text {
  template <typename... Args>
  explicit Text(const char* format, Args... args) {
    std::snprintf(chars, sizeof chars, format, args...);
  }
  char chars[160];
};

// A microkernel's tiles, as a contract states them.
Text Tiles(const lf_gemm& gemm);
Text Tiles(const lf_igemm& igemm);
Text Tiles(const lf_depthwise& depthwise);

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_
