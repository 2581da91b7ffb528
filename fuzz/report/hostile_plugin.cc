// A plug-in for tools/checks: all its text is hostile, and its max_pool is wrong.

#include <cstdlib>
#include <cstring>

#include "kernels/api/lanefuzz.h"

#define HOSTILE "</pre></title>]]><img/src=x/onerror=alert(1)><script>\"'&amp;{}"

namespace {

const char* Run(void*, const lf_call* call) {
  call->host->set_implementation(call->host, HOSTILE "\x1b[31m\xff");
  if (call->params->threads > 1) return HOSTILE "\x01\xc3";
  if (call->output->shape[3] == 54321) std::abort();  // beyond what is fuzzed
  // A maximum over one element is a copy, but this one stops at the fourth channel.
  const lf_tensor &in = *call->input, &out = *call->output;
  for (size_t y = 0; y < out.shape[1]; ++y) {
    std::memcpy(static_cast<char*>(out.data) + y * out.stride[1],
                static_cast<const char*>(in.data) + y * in.stride[1],
                out.shape[3] < 4 ? out.shape[3] : 4);
  }
  return nullptr;
}

}  // namespace

LF_PLUGIN(host) {
  host->set_library(host, HOSTILE "\x7f\xed\xa0\x80");
  lf_add_kernel(
      host, {.name = "u8-" HOSTILE, .op = "max_pool", .type = LF_TYPE_U8, .isa = "c", .run = Run},
      {.domain = "batch == 1 and input.w == 1 and kernel.h == 1 and stride == 1x1 and padding == 0 "
                 "and output_min == -inf and output_max == inf and dense",
       .tiles = "output.c=4"});
}
