/* An operator of your own: its fields and shapes, its reference, and a kernel for it. */
#include <lanefuzz.h>
#include <math.h>

#include "kernels.h"

static void reference(const lf_call* call) {
  const size_t n = (size_t)lf_value(call, "channels");
  const double* x = lf_data(call, "x");
  const double* gamma = lf_data(call, "gamma");
  lf_result* y = lf_data(call, "y");
  double mean = 0, size = 0, variance = 0;
  for (size_t i = 0; i < n; ++i) mean += x[i] / n;
  for (size_t i = 0; i < n; ++i) size += fabs(x[i]) / n;
  for (size_t i = 0; i < n; ++i) variance += pow(x[i] - mean, 2) / n;
  const double scale = 1 / sqrt(variance + lf_value(call, "epsilon"));
  for (size_t i = 0; i < n; ++i) {
    const double normal = (x[i] - mean) * scale;
    /* The mean's error grows with `size`, and reaches both factors of `normal`. */
    const double magnitude = fabs(gamma[i]) * (1 + fabs(normal)) * (1 + size * scale);
    y[i] = lf_exact(normal * gamma[i], magnitude, n + 8);
  }
}

static const char* run(void* state, const lf_call* call) {
  layer_norm((size_t)lf_value(call, "channels"), lf_data(call, "x"), lf_data(call, "gamma"),
             (float)lf_value(call, "epsilon"), lf_data(call, "y"));
  return NULL;
}

LF_PLUGIN(host) {
  const lf_operator op = {
      .name = "layer_norm",
      .fields = "int channels 1..4096; float epsilon 1e-6..0.01",
      .operands = "input x[channels] -1e6..1e6; constant gamma[channels] -8..8; output y[channels]",
      .reference = reference};
  lf_add_operator(host, op);
  const lf_kernel kernel = {.name = "f32-layer_norm-sse", .op = op.name, .isa = "sse", .run = run};
  lf_add_kernel(host, kernel, (lf_contract){.tiles = "channels=4"});
}
