/* A small kernel library, which knows nothing of lanefuzz. Each kernel has a bug in its tail,
 * unless it is built with -DFIXED. */
#ifndef EXAMPLE_KERNELS_H_
#define EXAMPLE_KERNELS_H_

#include <stddef.h>

/* A 3x3 depthwise convolution with stride 2, of one dense NHWC image. */
struct layer {
  size_t input_height, input_width, output_height, output_width;
  size_t channels;  /* a multiple of 8 */
  size_t top, left; /* padding */
  const float *weights, *bias;
  float min, max;
};
void depthwise_3x3s2(const struct layer* layer, const float* input, float* output);

/* Up to 4 rows times up to 8 columns. `packed` holds 8 biases, then 8 weights for each step of
 * `depth`, and is aligned to 32 bytes. Strides are in floats. */
void gemm_4x8(size_t rows, size_t columns, size_t depth, const float* input, size_t input_stride,
              const float* packed, float* output, size_t output_stride, float min, float max);

/* *s = the dot product of n weights in Q4_0 and n inputs in Q8_0. It has the signature of ggml's
 * `vec_dot`, and takes one row at a time. */
void q4_dot(int n, float* s, size_t bs, const void* vw, size_t bw, const void* vx, size_t bx,
            int rows);

/* y = (x - mean) / sqrt(variance + epsilon) * gamma, over one row of n. */
void layer_norm(size_t n, const float* x, const float* gamma, float epsilon, float* y);

#endif /* EXAMPLE_KERNELS_H_ */
