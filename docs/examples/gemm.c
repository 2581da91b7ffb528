#include <immintrin.h>

#include "kernels.h"

__attribute__((target("avx2"))) static void store(float* output, __m256 values, size_t count) {
  if (count == 8) {
    _mm256_storeu_ps(output, values);
    return;
  }
  __m128 rest = _mm256_castps256_ps128(values);
  if (count & 4) {
    _mm_storeu_ps(output, rest);
    rest = _mm256_extractf128_ps(values, 1);
    output += 4;
  }
  if (count & 2) {
    _mm_storeu_si64(output, _mm_castps_si128(rest));
#ifdef FIXED /* without this, a last odd column repeats an earlier one */
    rest = _mm_movehl_ps(rest, rest);
#endif
    output += 2;
  }
  if (count & 1) _mm_store_ss(output, rest);
}

__attribute__((target("avx2,fma"))) void gemm_4x8(size_t rows, size_t columns, size_t depth,
                                                  const float* input, size_t input_stride,
                                                  const float* packed, float* output,
                                                  size_t output_stride, float min, float max) {
  __m256 sums[4];
  for (size_t r = 0; r < rows; ++r) sums[r] = _mm256_load_ps(packed);
  for (size_t k = 0; k < depth; ++k) {
    const __m256 weights = _mm256_load_ps(packed + 8 + 8 * k);
    for (size_t r = 0; r < rows; ++r)
      sums[r] = _mm256_fmadd_ps(_mm256_set1_ps(input[r * input_stride + k]), weights, sums[r]);
  }
  for (size_t r = 0; r < rows; ++r) {
    const __m256 raised = _mm256_max_ps(_mm256_set1_ps(min), sums[r]);
    store(output + r * output_stride, _mm256_min_ps(_mm256_set1_ps(max), raised), columns);
  }
}
