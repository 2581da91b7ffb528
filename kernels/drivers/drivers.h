/* Drivers tile an operator over a microkernel. Each function here fills in the context and the
 * functions of `kernel`, and leaves its name, operator, type and ISA to the caller. The
 * microkernel's descriptor is not copied: it must live as long as the kernel does. */
#ifndef LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_
#define LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_

#include "kernels/api/lanefuzz.h"
#include "kernels/api/microkernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* fully_connected. */
void lf_drive_gemm(const lf_gemm* microkernel, lf_kernel* kernel);

/* A convolution of an NHWC input, with groups and dilation, into an output of either layout. It
 * writes the rows from `row_begin` to `row_end`. */
void lf_drive_igemm(const lf_igemm* microkernel, lf_kernel* kernel);

/* deconv. Taps that meet no input point to the zero buffer. */
void lf_drive_deconv(const lf_igemm* microkernel, lf_kernel* kernel);

/* depthwise_conv in NHWC. */
void lf_drive_depthwise(const lf_depthwise* microkernel, lf_kernel* kernel);

/* max_pool: a depthwise microkernel with no weights, whose padding holds the type's lowest value.
 */
void lf_drive_max_pool(const lf_depthwise* microkernel, lf_kernel* kernel);

/* avg_pool: a depthwise microkernel whose `weights` is one float, which takes the sum of a window
 * to output steps. Each call has pixels with the same divisor. */
void lf_drive_avg_pool(const lf_depthwise* microkernel, lf_kernel* kernel);

#ifdef __cplusplus
}
#endif

#endif /* LANEFUZZ_KERNELS_DRIVERS_DRIVERS_H_ */
