#include "gemm.h"

#include <xmmintrin.h>

void gemm_1x4(size_t columns, size_t depth, const float* input, const float* packed, float* output,
              float min, float max) {
  __m128 sum = _mm_loadu_ps(packed);
  for (size_t k = 0; k < depth; ++k)
    sum = _mm_add_ps(sum, _mm_mul_ps(_mm_set1_ps(input[k]), _mm_loadu_ps(packed + 4 * (k + 1))));
  sum = _mm_min_ps(_mm_set1_ps(max), _mm_max_ps(_mm_set1_ps(min), sum));

  if (columns == 4) _mm_storeu_ps(output, sum);
  if (columns & 2) {
    _mm_storel_pi((__m64*)output, sum);
    output += 2;
    /* The deliberate bug is that this is missing: sum = _mm_movehl_ps(sum, sum); */
  }
  if (columns & 1) _mm_store_ss(output, sum);
}
