/* The glue for a dot product of blocks. lanefuzz quantizes the input, and loops over the rows. */
#include <lanefuzz.h>

#include "kernels.h"

LF_PLUGIN(host) {
  lf_kernel kernel = {.name = "q4_0-dot-avx2", .op = "fully_connected", .isa = "avx2"};
  lf_contract contract = {.domain = "weight_type == q4_0",
                          .cpu = "avx2 fma f16c",
                          .input_rounding = LF_INPUT_Q8_0,
                          .terms_per_addition = 32};
  lf_add_block_dot(host, kernel, contract, (lf_block_dot){.run = q4_dot});
}
