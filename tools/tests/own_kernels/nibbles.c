/* A format of the plug-in's own, as the weights of fully_connected: a float scale, then eight
 * signed nibbles. */
#include <lanefuzz.h>
#include <math.h>

#ifndef BLOCK
#define BLOCK (k / 8)
#endif

static float scale_of(const uint8_t* block) {
  float scale;
  memcpy(&scale, block, sizeof scale);
  return scale;
}

static int code(const uint8_t* block, size_t i) { return (block[4 + i / 2] >> i % 2 * 4 & 15) - 8; }

static void decode(const void* block, double* values, double* magnitudes) {
  for (size_t i = 0; i < 8; ++i) {
    values[i] = (float)((double)scale_of(block) * code(block, i));
    magnitudes[i] = fabs(values[i]);
  }
}

static const char* run(void* state, const lf_call* call) {
  const lf_tensor* weights = call->weights;
  const float* input = call->input->data;
  for (size_t n = 0; n < weights->shape[0]; ++n) {
    const uint8_t* blocks = (const uint8_t*)weights->data + n * weights->stride[0];
    float sum = 0;
    for (size_t k = 0; k < weights->shape[1]; ++k)
      sum += input[k] * (scale_of(blocks + BLOCK * 8) * (float)code(blocks + k / 8 * 8, k % 8));
    ((float*)call->output->data)[n] = sum;
  }
  return (void)state, NULL;
}

LF_PLUGIN(host) {
  lf_add_format(host, (lf_format){.name = "nibbles",
                                  .block_elements = 8,
                                  .block_bytes = 8,
                                  .scales = "f32@0",
                                  .decode = decode});
  lf_add_kernel(host, (lf_kernel){.name = "nibbles", .op = "fully_connected", .run = run},
                (lf_contract){.domain = "weight_type == nibbles and input_channels % 8 == 0 and "
                                        "batch == 1 and input == 1 and bias == false and "
                                        "transposed_weights == false and output_min == none and "
                                        "output_max == none"});
}
