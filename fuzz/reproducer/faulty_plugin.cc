// A recording plug-in for tests. Its library copies one float to each pixel, as a 1x1 max_pool
// does, with a fault that the kernel's name chooses. The library's source is part of the record,
// and defining FIXED takes the fault out.
#include <cstdlib>
#include <string>

#include "kernels/adapters/recorder/recorder.h"

#define LIBRARY(...) \
  __VA_ARGS__        \
  constexpr char kLibrary[] = #__VA_ARGS__;

namespace lanefuzz {
namespace {

constexpr int FIXED = 0;  // NOLINT(readability-identifier-naming): a macro of the reproducer

// clang-format off
LIBRARY(
  enum status { SUCCESS, FAILURE };
  static enum status copy(int fault, float* input, float* output, size_t count, size_t stride) {
    static float* first_input;
    volatile float* const in = input;
    if (!first_input) first_input = input;
    if (fault >= 10) in[count] = output[count * stride] = 0;
    if (FIXED) fault = -1;
    for (size_t i = 0; i < count; i++) output[i * stride] = (fault == 6 ? first_input : input)[i];
    if (fault == 0) output[0] += 1;
    if (fault == 1) (void)in[count];
    if (fault == 2) (void)in[-1];
    if (fault == 3 || fault == 10) output[1] = 0;
    if (fault == 4 || fault == 11) in[0] = 0;
    if (fault == 5) output[-1] = 0;
    if (fault == 7) abort();
    while (fault == 8) (void)in[0];  // NOLINT(bugprone-infinite-loop)
    return fault == 9 ? FAILURE : SUCCESS;
  })
// clang-format on

constexpr const char* kFaults[] = {"value",
                                   "read_past",
                                   "read_before",
                                   "gap",
                                   "input",
                                   "margin",
                                   "stale",
                                   "abort",
                                   "hang",
                                   "status",
                                   "gap_beside_border",
                                   "input_beside_border"};

// The kernels with a border write in it, as their contract allows.
const char* PlanBorder(void*, const lf_call*, lf_plan* plan) {
  plan->input_border.bottom = plan->output_border.bottom = 1;
  return nullptr;
}

const char* Run(void* state, const lf_call* call) {
  const lf_tensor& output = *call->output;
  if (LF_CALL(copy, static_cast<const char**>(state) - kFaults, call->input->data, output.data,
              output.shape[2], output.stride[2] / sizeof(float)) != SUCCESS) {
    recorder::Abort("copy", "failed");
  }
  return nullptr;
}

}  // namespace
}  // namespace lanefuzz

LF_PLUGIN(host) {
  lanefuzz::recorder::Attach(host);
  lanefuzz::recorder::Record(LF_SECTION_FILE, lanefuzz::kLibrary);
  host->set_library(host, "a name that */ must stay /* text ?\?/");
  for (const char* const& fault : lanefuzz::kFaults) {
    const bool bordered = std::string(fault).ends_with("border");
    lf_add_kernel(host,
                  {.name = fault,
                   .op = "max_pool",
                   .isa = "scalar",
                   .context = static_cast<const void*>(&fault),
                   .plan = bordered ? lanefuzz::PlanBorder : nullptr,
                   .run = lanefuzz::Run},
                  {.writes_borders = bordered});
  }
}
