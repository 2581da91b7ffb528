// Kernels of fully_connected that are right for every small case at its usual alignment, and one
// that is right but for a register.

#include <fnmatch.h>

#include <cstdint>
#include <cstdlib>

#include "tools/tests/naive.h"

namespace lanefuzz {
namespace {

enum Fault { kNone, kAlignedLoad, kBlocked, kIndex16 };

template <Fault kFault>
const char* Multiply(void*, const lf_call* call) {
  const size_t outputs = call->weights->shape[0], depth = call->weights->shape[1];
  const size_t* shape = call->input->shape;
  const bool is_large = shape[0] * shape[1] * shape[2] >= 32 && outputs >= 32;
  const auto* weights = static_cast<const float*>(call->weights->data);
  naive::Fill<float>(*call, [&](size_t n, size_t y, size_t x, size_t c) {
    const float* input = &naive::At<float>(*call->input, n, y, x, 0);
    using Aligned = float __attribute__((vector_size(16)));
    if (kFault == kAlignedLoad) [[maybe_unused]]
      const Aligned first = *reinterpret_cast<const volatile Aligned*>(input);
    float sum = 0;
    for (size_t k = kFault == kBlocked && is_large && depth > 256 ? 256 : 0; k < depth; ++k)
      sum += input[k] * weights[kFault == kIndex16 ? (c * depth + k) % 65536 : c * depth + k];
    return sum;
  });
  return nullptr;
}

#ifdef __x86_64__
extern "C" [[gnu::used, gnu::visibility("hidden")]] const char* MultiplyRight(void* state,
                                                                              const lf_call* call) {
  return Multiply<kNone>(state, call);
}

[[gnu::naked]] const char* Clobber(void*, const lf_call*) {
  asm("xor %r15d, %r15d; jmp MultiplyRight");
}
#endif

}  // namespace
}  // namespace lanefuzz

#define PLAIN \
  "bias == false and transposed_weights == false and output_min == none and output_max == none"

LF_PLUGIN(host) {
  using namespace lanefuzz;
  const lf_kernel kernels[] = {
      {.name = "right", .run = Multiply<kNone>},
      {.name = "aligned", .run = Multiply<kAlignedLoad>},
      {.name = "blocked", .run = Multiply<kBlocked>},
      {.name = "index16", .run = Multiply<kIndex16>},
#ifdef __x86_64__
      {.name = "clobber", .run = Clobber},
#endif
  };
  for (lf_kernel kernel : kernels) {
    // Triage tries a failing case on every sibling.
    if (fnmatch(std::getenv("FAULTY_KERNELS"), kernel.name, 0) != 0) continue;
    kernel.op = "fully_connected";
    const bool needs_rows_aligned = kernel.run == Multiply<kAlignedLoad>;
    lf_add_kernel(
        host, kernel,
        {.domain = needs_rows_aligned ? PLAIN " and input_channels % 4 == 0 and dense" : PLAIN});
  }
}
