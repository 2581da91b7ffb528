/* max_pool with a window of one. -DLOAD=statement runs in the entry point before the kernel is
 * added, and -DRUN=statement in the kernel. */
#include <lanefuzz.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef LOAD
#define LOAD
#endif
#ifndef RUN
#define RUN
#endif

/* Edges that no feature of the harness stands for. */
#define TWO(n) \
  if (count == (n) || count == (n) + 1) *seen = (n);
#define EIGHT(n) TWO(n) TWO((n) + 2) TWO((n) + 4) TWO((n) + 6)
static void branch(size_t count, volatile size_t* seen) {
  EIGHT(1) EIGHT(9) EIGHT(17) EIGHT(25) EIGHT(33) EIGHT(41)
}

static const char* run(void* state, const lf_call* call) {
  const size_t* shape = call->input->shape;
  const size_t count = shape[0] * shape[1] * shape[2] * shape[3];
  const float min = call->params->output_min, max = call->params->output_max;
  branch(count, state);
  RUN;
  for (size_t i = 0; i < count; ++i) {
    const float value = ((const float*)call->input->data)[i];
    ((float*)call->output->data)[i] = value < min ? min : value > max ? max : value;
  }
  return NULL;
}

LF_PLUGIN(host) {
  static size_t seen;
  lf_kernel kernel = {.name = "copy", .op = "max_pool", .context = &seen, .run = run};
  lf_contract contract = {.domain = "kernel == 1x1 and stride == 1x1 and padding == 0 and dense"};
  LOAD;
  lf_add_kernel(host, kernel, contract);
}
