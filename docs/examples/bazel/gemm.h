/* A kernel library, which knows nothing of lanefuzz. */
#ifndef GEMM_H_
#define GEMM_H_

#include <stddef.h>

/* One row of `depth` inputs gives up to 4 outputs. `packed` is 4 biases, then 4 weights an input.
 */
void gemm_1x4(size_t columns, size_t depth, const float* input, const float* packed, float* output,
              float min, float max);

#endif /* GEMM_H_ */
