#include <lanefuzz.h>

#include "gemm.h"

static size_t tile_bytes(size_t taps, size_t depth) {
  return 4 * (1 + taps * depth) * sizeof(float);
}

static void pack(const lf_filter* filter, const lf_numerics* numerics, void* tile) {
  float* packed = tile;
  for (size_t n = 0; n < 4; ++n) {
    const bool real = n < filter->channels;
    packed[n] = real && filter->bias ? ((const float*)filter->bias)[n] : 0;
    for (size_t k = 0; k < filter->depth; ++k)
      packed[4 * (k + 1) + n] = real ? *(const float*)lf_weight(filter, n, 0, k) : 0;
  }
}

static void run(size_t rows, size_t columns, size_t depth, const void* input, size_t input_stride,
                const void* packed, void* output, size_t output_stride, const lf_numerics* n) {
  gemm_1x4(columns, depth, input, packed, output, n->output_min, n->output_max);
}

LF_PLUGIN(host) {
  const lf_kernel kernel = {.name = "f32-gemm-1x4-sse", .op = "fully_connected", .isa = "sse"};
  const lf_gemm gemm = {.row_tile = 1, .column_tile = 4, .packing = {tile_bytes, pack}, .run = run};
  lf_add_gemm(host, kernel, (lf_contract){0}, gemm);
}
