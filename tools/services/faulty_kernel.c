/* A fully connected kernel with the fault that $FAULT names, for checks/long/services.sh. Each
 * shows only with 5 output channels after the last whole tile, so an engine has to find it. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/api/lanefuzz.h"

static int Is(const char* name) {
  const char* fault = getenv("FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

static float* At(const lf_tensor* t, size_t pixel, size_t channel) {
  const size_t x = pixel % t->shape[2], y = pixel / t->shape[2] % t->shape[1];
  const size_t image = pixel / t->shape[2] / t->shape[1];
  return (float*)((char*)t->data + image * t->stride[0] + y * t->stride[1] + x * t->stride[2] +
                  channel * t->stride[3]);
}

static void Misbehave(volatile float* first_output, size_t channels) {
  float* volatile nowhere = (float*)4096; /* NOLINT(performance-no-int-to-ptr) */
  volatile float* volatile heap = malloc(channels * sizeof(float));
  volatile int most = INT_MAX;
  if (Is("mismatch")) *first_output += 1000;
  if (Is("bad_read")) (void)first_output[-1];
  if (Is("bad_write")) first_output[-1] = 0;
  if (Is("wild")) *nowhere = 0;
  if (Is("abort")) abort();
  if (Is("exit")) exit(0);
  if (Is("hang"))
    for (;;) (void)most;
  if (Is("heap_overflow")) heap[channels] = 0;
  if (Is("signed_overflow")) most += (int)channels;
  if (Is("uninitialised_branch") && heap[0] > 0) most = 0;
  /* The right value whatever the memory held, so only MSan can see it. */
  if (Is("uninitialised_output")) {
    volatile uint32_t* unset = (volatile uint32_t*)heap;
    *(volatile uint32_t*)first_output ^= unset[0] ^ unset[0];
  }
  free((void*)heap);
}

static const char* Run(void* state, const lf_call* call) {
  const lf_tensor *weights = call->weights, *output = call->output;
  const float low = call->params->output_min, high = call->params->output_max;
  (void)state;
  for (size_t pixel = 0; pixel < output->shape[0] * output->shape[1] * output->shape[2]; ++pixel) {
    for (size_t n = 0; n < weights->shape[0]; ++n) {
      const char* row = (const char*)weights->data + n * weights->stride[0];
      float sum = call->bias != NULL ? ((const float*)call->bias->data)[n] : 0;
      for (size_t k = 0; k < weights->shape[1]; ++k)
        sum += *At(call->input, pixel, k) * *(const float*)(row + k * weights->stride[1]);
      *At(output, pixel, n) = sum < low ? low : sum > high ? high : sum;
    }
  }
  if (weights->shape[0] % 8 == 5) Misbehave(output->data, weights->shape[0]);
  return NULL;
}

LF_PLUGIN(host) {
  const char* name = getenv("KERNEL_NAME");
  const lf_kernel kernel = {.name = name != NULL ? name : "f32-fully_connected-faulty-scalar",
                            .op = "fully_connected",
                            .type = LF_TYPE_F32,
                            .isa = "scalar",
                            .run = Run};
  lf_add_kernel(host, kernel, (lf_contract){.tiles = "output.c=8"});
}
