/* `square`, correctly rounded but for the input AT, where it is off by ULPS last places. The
 * contract allows two. -DRUN=statement runs for each input x. */
#include <lanefuzz.h>
#include <math.h>

#ifndef RUN
#define RUN
#endif

static const char* run(void* state, const lf_call* call) {
  (void)state;
  for (size_t i = 0; i < call->input->shape[0]; ++i) {
    const float x = ((const float*)call->input->data)[i];
    float y = x * x;
    RUN;
    for (int n = 0; x == AT && n < ULPS; ++n) y = nextafterf(y, INFINITY);
    ((float*)call->output->data)[i] = y;
  }
  return NULL;
}

LF_PLUGIN(host) {
  lf_add_kernel(
      host, (lf_kernel){.name = "rough", .op = "unary", .run = run},
      (lf_contract){.domain = "function == square and shape <= 1000 and shape.1 == 0 and dense",
                    .relative_error = 0x1p-22});
}
