/* An operator that is not a neural one: an 8-bit image filter with two outputs, whose SSE2 kernel
 * must equal the scalar code. The macros plant faults in either. */
#include <emmintrin.h>
#include <lanefuzz.h>

#ifndef REFERENCE
#define REFERENCE
#endif
#ifndef VECTOR
#define VECTOR _mm_avg_epu8(a, b)
#endif
#ifndef SUM
#define SUM sum
#endif

static uint8_t* row(const lf_call* call, const char* name, size_t y) {
  return (uint8_t*)lf_data(call, name) + y * lf_operand(call, name)->stride[0];
}

static const char* blur(const lf_call* call, bool is_kernel) {
  const size_t* shape = lf_operand(call, "blurred")->shape;
  const size_t reach = (size_t)lf_value(call, "reach");
  const bool is_lighter = strcmp(lf_find_field(call->params, "mode")->choice, "lighter") == 0;
  int32_t* sums = lf_data(call, "sums");
  for (size_t y = 0; y < shape[0]; ++y) {
    const uint8_t* in = row(call, "image", y);
    uint8_t* out = row(call, "blurred", y);
    size_t x = 0;
    for (; is_kernel && x + 16 <= shape[1]; x += 16) {
      const __m128i a = _mm_loadu_si128((const __m128i*)(in + x));
      const __m128i b = _mm_loadu_si128((const __m128i*)(in + x + reach));
      _mm_storeu_si128((__m128i*)(out + x), is_lighter ? _mm_max_epu8(a, b) : VECTOR);
    }
    for (; x < shape[1]; ++x) {
      const int a = in[x], b = in[x + reach];
      out[x] = is_lighter ? (a > b ? a : b) : (a + b + 1) / 2;
    }
    int32_t sum = 1 << 30; /* past what a float tells apart */
    for (x = 0; x < shape[1]; ++x) sum += out[x];
    sums[y] = is_kernel ? SUM : sum;
  }
  return NULL;
}

static const char* scalar(void* state, const lf_call* call) {
  REFERENCE;
  return (void)state, blur(call, false);
}

static const char* vector(void* state, const lf_call* call) {
  return (void)state, blur(call, true);
}

LF_PLUGIN(host) {
  lf_operator op = {
      .name = "blur",
      .fields = "int height 1..500; int width 2..5000; int reach 1..40; choice mode mean|lighter",
      .operands =
          "input u8 image[height, width] strided;"
          "output u8 blurred[height, width - reach] strided; output s32 sums[height]",
      .conditions = "reach < width",
      .same_as = scalar};
#ifdef LOAD
  LOAD;
#endif
  lf_add_operator(host, op);
  lf_add_kernel(host, (lf_kernel){.name = "blur-sse2", .op = "blur", .run = vector},
                (lf_contract){.tiles = "width=16"});
}
