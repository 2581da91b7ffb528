/* The glue for a whole kernel that takes a narrow family of cases. */
#include <lanefuzz.h>

#include "kernels.h"

static const char* run(void* state, const lf_call* call) {
  (void)state;
  const lf_params* p = call->params;
  const size_t *in = call->input->shape, *out = call->output->shape;
  const float *weights = call->weights->data, *bias = call->bias->data;
  const size_t top = p->padding.top, left = p->padding.left;
  const struct layer layer = {in[1], in[2],   out[1], out[2],        in[3],        top,
                              left,  weights, bias,   p->output_min, p->output_max};
  for (size_t n = 0; n < in[0]; ++n) {
    depthwise_3x3s2(&layer, (const float*)call->input->data + n * in[1] * in[2] * in[3],
                    (float*)call->output->data + n * out[1] * out[2] * out[3]);
  }
  return NULL;
}

LF_PLUGIN(host) {
  const lf_kernel kernel = {
      .name = "f32-depthwise_conv-3x3s2-avx2", .op = "depthwise_conv", .isa = "avx2", .run = run};
  const char* domain =
      "kernel == 3x3 and stride == 2x2 and channels % 8 == 0 and dense and layout == nhwc and "
      "dilation == 1x1 and depth_multiplier == 1 and bias == true";
  lf_add_kernel(host, kernel,
                (lf_contract){.domain = domain, .tiles = "output.c=16", .cpu = "avx2 fma"});
}
