#include <immintrin.h>

#include "kernels.h"

/* Eight channels of the output pixel (y, x), from channel c. */
__attribute__((target("avx2,fma"))) static void convolve(const struct layer* l, const float* input,
                                                         size_t y, size_t x, size_t c,
                                                         const float* bias, float* pixel) {
  __m256 sum = _mm256_loadu_ps(bias);
  for (size_t tap = 0; tap < 9; ++tap) {
    /* A coordinate before the image wraps around, to one past it. */
    const size_t row = 2 * y + tap / 3 - l->top, column = 2 * x + tap % 3 - l->left;
    if (row >= l->input_height || column >= l->input_width) continue;
    sum =
        _mm256_fmadd_ps(_mm256_loadu_ps(input + (row * l->input_width + column) * l->channels + c),
                        _mm256_loadu_ps(l->weights + tap * l->channels + c), sum);
  }
  sum = _mm256_min_ps(_mm256_set1_ps(l->max), _mm256_max_ps(_mm256_set1_ps(l->min), sum));
  _mm256_storeu_ps(pixel + c, sum);
}

void depthwise_3x3s2(const struct layer* l, const float* input, float* output) {
  for (size_t y = 0; y < l->output_height; ++y) {
    for (size_t x = 0; x < l->output_width; ++x, output += l->channels) {
      size_t c = 0;
      for (; c + 16 <= l->channels; c += 16) {
        convolve(l, input, y, x, c, l->bias + c, output);
        convolve(l, input, y, x, c + 8, l->bias + c + 8, output);
      }
#ifdef FIXED
      if (c < l->channels) convolve(l, input, y, x, c, l->bias + c, output);
#else /* the tail takes the bias of the first channels */
      if (c < l->channels) convolve(l, input, y, x, c, l->bias, output);
#endif
    }
  }
}
