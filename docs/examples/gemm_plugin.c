/* The glue for a bare GEMM microkernel. lanefuzz does the tiling. */
#include <lanefuzz.h>

#include "kernels.h"

static size_t tile_bytes(size_t taps, size_t depth) { return 32 * (1 + taps * depth); }

static void pack(const lf_filter* f, const lf_numerics* numerics, void* packed) {
  (void)numerics;
  float(*to)[8] = packed;
  for (size_t c = 0; c < 8; ++c) {
    to[0][c] = c < f->channels && f->bias ? ((const float*)f->bias)[c] : 0;
    for (size_t k = 0; k < f->depth; ++k)
      to[1 + k][c] = c < f->channels ? *(const float*)lf_weight(f, c, 0, k) : 0;
  }
}

static void run(size_t rows, size_t columns, size_t depth, const void* in, size_t in_stride,
                const void* weights, void* out, size_t out_stride, const lf_numerics* n) {
  gemm_4x8(rows, columns, depth, in, in_stride / sizeof(float), weights, out,
           out_stride / sizeof(float), n->output_min, n->output_max);
}

LF_PLUGIN(host) {
  lf_kernel kernel = {
      .name = "f32-fully_connected-4x8-avx2", .op = "fully_connected", .isa = "avx2"};
  lf_gemm gemm = {.row_tile = 4, .column_tile = 8, .packing = {tile_bytes, pack, 32}, .run = run};
  lf_add_gemm(host, kernel, (lf_contract){.cpu = "avx2 fma"}, gemm);
}
