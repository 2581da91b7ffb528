#include <immintrin.h>
#include <stdint.h>

#include "kernels.h"

#define AVX2 __attribute__((target("avx2,fma,f16c")))

typedef struct {
  uint16_t scale;
  uint8_t nibbles[16];
} q4_block;

typedef struct {
  uint16_t scale;
  int8_t codes[32];
} q8_block;

AVX2 static __m256 add_block(const q4_block* w, const q8_block* x, __m256 sum) {
  const __m128i bytes = _mm_loadu_si128((const void*)w->nibbles);
  const __m256i both = _mm256_set_m128i(_mm_srli_epi16(bytes, 4), bytes);
  const __m256i codes = _mm256_loadu_si256((const void*)x->codes);
  const __m256i pairs =
      _mm256_sub_epi16(_mm256_maddubs_epi16(_mm256_and_si256(both, _mm256_set1_epi8(15)), codes),
                       _mm256_maddubs_epi16(_mm256_set1_epi8(8), codes));
  const __m256 products = _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  return _mm256_fmadd_ps(products, _mm256_set1_ps(_cvtsh_ss(w->scale) * _cvtsh_ss(x->scale)), sum);
}

AVX2 void q4_dot(int n, float* s, size_t bs, const void* vw, size_t bw, const void* vx, size_t bx,
                 int rows) {
  (void)bs, (void)bw, (void)bx, (void)rows;
  const q4_block* w = vw;
  const q8_block* x = vx;
  __m256 even = _mm256_setzero_ps(), odd = even;
  for (; n >= 64; n -= 64, w += 2, x += 2) {
    even = add_block(w, x, even);
    odd = add_block(w + 1, x + 1, odd);
  }
#ifndef FIXED /* a last odd block meets the first of the input */
  x = vx;
#endif
  if (n > 0) even = add_block(w, x, even);
  float lanes[8];
  _mm256_storeu_ps(lanes, _mm256_add_ps(even, odd));
  *s = 0;
  for (int i = 0; i < 8; ++i) *s += lanes[i];
}
