/* Bare microkernels: an inner loop, its tile sizes and its packing function. The drivers of
 * kernels/drivers do the rest of an operator, with every buffer in guarded memory.
 *
 * Strides are in bytes, and no count is ever zero. A tap is one position of a window. Taps are
 * numbered down each column first, so that neighbouring windows can share their pointers. */
#ifndef LANEFUZZ_KERNELS_API_MICROKERNEL_H_
#define LANEFUZZ_KERNELS_API_MICROKERNEL_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The clamp and, for quantized types, the quantization. */
typedef struct lf_numerics {
  float output_min, output_max;
  int32_t input_zero_point, weight_zero_point, output_zero_point;
  float input_scale, weight_scale, output_scale;
  /* input * weight / output scale, as q31_multiplier * 2^(exponent - 31). Not for QC8. */
  int32_t q31_multiplier, exponent;
} lf_numerics;

/* ---- Packing ---- */

/* The weights of one tile of output channels, as the case gave them. */
typedef struct lf_filter {
  size_t channels; /* the tile size, or fewer in a last tile */
  size_t taps;     /* 1 for a GEMM */
  size_t depth;    /* input channels to a tap; 1 for depthwise */
  size_t height;   /* taps to a column */
  const void* weights;
  size_t channel_stride, row_stride, column_stride, depth_stride;
  const void* bias;            /* one per channel, or null */
  const float* channel_scales; /* QC8: one per channel; otherwise null */
} lf_filter;

static inline const void* lf_weight(const lf_filter* filter, size_t channel, size_t tap, size_t k) {
  return (const char*)filter->weights + channel * filter->channel_stride +
         tap % filter->height * filter->row_stride + tap / filter->height * filter->column_stride +
         k * filter->depth_stride;
}

/* What takes a quantized sum to output steps. */
static inline float lf_multiplier(const lf_filter* filter, const lf_numerics* numerics,
                                  size_t channel) {
  const float* scales = filter->channel_scales;
  return numerics->input_scale * (scales ? scales[channel] : numerics->weight_scale) /
         numerics->output_scale;
}

/* Packed tiles lie end to end, each `tile_bytes` long, in memory that starts dirty. */
typedef struct lf_packing {
  size_t (*tile_bytes)(size_t taps, size_t depth);
  void (*pack_tile)(const lf_filter* filter, const lf_numerics* numerics, void* packed);
  size_t alignment; /* of the first tile: a power of two, or 0 for 4 */
} lf_packing;

/* ---- Indirection ---- */

/* The windows of consecutive output pixels in one row. */
typedef struct lf_indirection {
  const void* const* pointers; /* tap t of pixel p is pointers[p * step + t] */
  size_t step;
  const void* zero; /* what taps on padding point to: zeros, or the input's zero point */
  size_t offset;    /* to add, wrapping, to every other pointer: the table outlives an input */
} lf_indirection;

/* The first input channel under a tap. */
static inline const void* lf_tap(const lf_indirection* input, size_t pixel, size_t tap) {
  const void* pointer = input->pointers[pixel * input->step + tap];
  return pointer == input->zero ? pointer : (const void*)((uintptr_t)pointer + input->offset);
}

/* ---- Microkernels ---- */

/* Serves fully_connected. `run` computes one tile: `rows` rows of `depth` inputs times one packed
 * tile of weights, giving `columns` outputs a row. */
typedef struct lf_gemm {
  size_t row_tile, column_tile; /* the most `rows` and `columns` */
  lf_packing packing;
  void (*run)(size_t rows, size_t columns, size_t depth, const void* input, size_t input_stride,
              const void* weights, void* output, size_t output_stride, const lf_numerics* numerics);
  size_t depth_tile; /* the inputs that it takes at a time, for the contract's tiles; 0 for 1 */
} lf_gemm;

/* Serves convolutions. As lf_gemm, but a row is a pixel, and has `depth` inputs under each tap. */
typedef struct lf_igemm {
  size_t row_tile, column_tile;
  lf_packing packing;
  void (*run)(size_t rows, size_t columns, size_t taps, size_t depth, const lf_indirection* input,
              const void* weights, void* output, size_t output_stride, const lf_numerics* numerics);
  size_t input_slack; /* the contract's, which the driver's own input buffers then have too */
} lf_igemm;

/* Serves depthwise_conv in NHWC. `run` computes every channel of a row of pixels, so it is given
 * all the packed tiles. Output channel c reads input channel c, whatever the depth multiplier. */
typedef struct lf_depthwise {
  size_t channel_tile;
  lf_packing packing;
  void (*run)(size_t pixels, size_t channels, size_t taps, const lf_indirection* input,
              const void* weights, void* output, size_t output_stride, void* accumulators,
              const lf_numerics* numerics);
  size_t input_slack;
  /* For a window of more than `pass_taps` taps, `accumulators` is the plan's scratch, of
   * `accumulator_bytes` for each channel of each whole tile. */
  size_t pass_taps, accumulator_bytes;
} lf_depthwise;

#ifdef __cplusplus
}
#endif

#endif /* LANEFUZZ_KERNELS_API_MICROKERNEL_H_ */
