/* Layer normalization of one row, in SSE. It has a bug in its tail unless built with -DFIXED. */
#include <math.h>
#include <xmmintrin.h>

#include "kernels.h"

static float sum_of_lanes(__m128 v) {
  v = _mm_add_ps(v, _mm_movehl_ps(v, v));
  return _mm_cvtss_f32(_mm_add_ss(v, _mm_shuffle_ps(v, v, 1)));
}

void layer_norm(size_t n, const float* x, const float* gamma, float epsilon, float* y) {
  const size_t whole = n / 4 * 4;
  __m128 sums = _mm_setzero_ps();
  for (size_t i = 0; i < whole; i += 4) sums = _mm_add_ps(sums, _mm_loadu_ps(x + i));
  float mean = sum_of_lanes(sums);
  for (size_t i = whole; i < n; ++i) mean += x[i];
  mean /= (float)n;

  const __m128 means = _mm_set1_ps(mean);
  sums = _mm_setzero_ps();
  for (size_t i = 0; i < whole; i += 4) {
    const __m128 deviation = _mm_sub_ps(_mm_loadu_ps(x + i), means);
    sums = _mm_add_ps(sums, _mm_mul_ps(deviation, deviation));
  }
  float squares = sum_of_lanes(sums);
  for (size_t i = whole; i < n; ++i) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = 1 / sqrtf(squares / (float)n + epsilon);

  for (size_t i = 0; i < whole; i += 4) {
    const __m128 normal = _mm_mul_ps(_mm_sub_ps(_mm_loadu_ps(x + i), means), _mm_set1_ps(scale));
    _mm_storeu_ps(y + i, _mm_mul_ps(normal, _mm_loadu_ps(gamma + i)));
  }
  for (size_t i = whole; i < n; ++i) {
#ifdef FIXED
    y[i] = (x[i] - mean) * scale * gamma[i];
#else
    y[i] = (x[i] - mean) * scale * gamma[i - whole];
#endif
  }
}
