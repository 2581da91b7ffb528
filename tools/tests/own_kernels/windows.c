/* An indirect-GEMM and a depthwise microkernel in plain C. With -DSTRAY=1 both read one tap too
 * many, with 2 one input too many from the zero buffer, and with 3 past their packed weights.
 * -DCHANGE=statement alters a declaration before it is made. */
#include <lanefuzz.h>

#ifndef STRAY
#define STRAY 0
#endif
#ifndef CHANGE
#define CHANGE
#endif

enum { TILE = 4 };

static size_t tile_bytes(size_t taps, size_t depth) {
  return (1 + taps * depth) * sizeof(float[TILE]);
}

static void pack(const lf_filter* f, const lf_numerics* numerics, void* packed) {
  (void)numerics;
  float(*to)[TILE] = packed;
  for (size_t c = 0; c < f->channels; ++c) {
    to[0][c] = f->bias ? ((const float*)f->bias)[c] : 0;
    for (size_t i = 0; i < f->taps * f->depth; ++i)
      to[1 + i][c] = *(const float*)lf_weight(f, c, i / f->depth, i % f->depth);
  }
}

/* Channel c of a packed tile, times `depth` inputs from `first` under each tap. */
static float dot(const lf_indirection* in, size_t pixel, size_t taps, size_t first, size_t depth,
                 const float* tile, size_t c, const lf_numerics* n) {
  float sum = tile[c];
  for (size_t i = 0; i < taps * depth; ++i)
    sum +=
        ((const float*)lf_tap(in, pixel, i / depth))[first + i % depth] * tile[(1 + i) * TILE + c];
  if (STRAY == 1) (void)*(const void* const volatile*)&in->pointers[pixel * in->step + taps];
  if (STRAY == 2) (void)((const volatile float*)in->zero)[first + depth];
  if (STRAY == 3) (void)((const volatile float*)tile)[(1 + taps * depth) * TILE];
  return sum < n->output_min ? n->output_min : sum > n->output_max ? n->output_max : sum;
}

static void run_igemm(size_t rows, size_t columns, size_t taps, size_t depth,
                      const lf_indirection* in, const void* weights, void* out, size_t stride,
                      const lf_numerics* n) {
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < columns; ++c)
      ((float*)((char*)out + r * stride))[c] = dot(in, r, taps, 0, depth, weights, c, n);
  }
}

static void run_depthwise(size_t pixels, size_t channels, size_t taps, const lf_indirection* in,
                          const void* weights, void* out, size_t stride, void* accumulators,
                          const lf_numerics* n) {
  (void)accumulators;
  for (size_t p = 0; p < pixels; ++p) {
    for (size_t c = 0; c < channels; ++c) {
      const float* tile = (const float*)weights + c / TILE * (1 + taps) * TILE;
      ((float*)((char*)out + p * stride))[c] = dot(in, p, taps, c, 1, tile, c % TILE, n);
    }
  }
}

LF_PLUGIN(host) {
  lf_kernel kernel = {.name = "conv", .op = "conv"};
  lf_contract contract = {0};
  lf_igemm igemm = {
      .row_tile = 3, .column_tile = TILE, .packing = {tile_bytes, pack, 0}, .run = run_igemm};
  lf_depthwise depthwise = {.channel_tile = TILE, .packing = igemm.packing, .run = run_depthwise};
  CHANGE;
  lf_add_igemm(host, kernel, contract, igemm);
  kernel.name = kernel.op = "deconv";
  lf_add_igemm(host, kernel, contract, igemm);
  kernel.name = kernel.op = "depthwise_conv";
  lf_add_depthwise(host, kernel, contract, depthwise);
}
