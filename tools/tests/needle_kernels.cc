// A correct kernel that notes how soon a search meets the triggers of some hard faults. For each it
// appends a line to the file that NEEDLES names: the trigger, and the number of cases so far.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string_view>

#include "tools/tests/naive.h"

namespace lanefuzz {
namespace {

// Sizes are of the input, by set-up.
struct History {
  int setups = 0;
  size_t pixels[2] = {};
  size_t batch = 0;
};
History history;
int cases = 0;

void Note(std::string_view trigger, bool is_met) {
  static std::set<std::string_view> met;
  static std::FILE* log = std::fopen(std::getenv("NEEDLES"), "a");
  if (!is_met || !met.insert(trigger).second) return;
  std::fprintf(log, "%s %d\n", trigger.data(), cases);
  std::fflush(log);
}

const char* Create(const void*, const lf_call*, void**) {
  ++cases;
  history = {};
  return nullptr;
}

const char* Plan(void*, const lf_call* call, lf_plan*) {
  const size_t* in = call->input->shape;
  const size_t pixels = in[1] * in[2];
  const bool is_padded = call->params->padding.top > 0 && call->params->padding.left > 0;
  Note("regrown", history.setups >= 2 && history.pixels[1] < pixels &&
                      history.pixels[0] == pixels && is_padded);
  Note("rebatched", history.setups >= 1 && history.pixels[1] == pixels && in[0] > history.batch &&
                        history.batch >= 2 && is_padded);
  history = {history.setups + 1, {history.pixels[1], pixels}, in[0]};
  return nullptr;
}

const char* Run(void*, const lf_call* call) {
  naive::MaxPool<float>(*call);
  const lf_params& p = *call->params;
  const size_t *in = call->input->shape, *out = call->output->shape;
  const size_t channels = in[3];
  const int window = p.kernel.height * p.kernel.width;
  const auto is_square = [&](int size, int stride) {
    return p.kernel.height == size && p.kernel.width == size && p.stride.height == stride &&
           p.stride.width == stride && p.dilation.height == 1 && p.dilation.width == 1;
  };
  const bool has_gaps = call->output->stride[2] > channels * sizeof(float);
  Note("fast_path",
       is_square(3, 2) && p.padding.top != p.padding.bottom && in[2] % 2 == 0 && channels > 16);
  Note("5x5_tail", is_square(5, 1) && out[2] > 4 && out[2] % 4 == 3);
  Note("last_pass", window > 9 && window % 9 == 1 && channels % 16 == 15);
  Note("long_row", out[2] > 256 && in[0] >= 2 && p.padding.right > 0);
  Note("deep", channels > 4096);
  Note("whole_tiles", channels == 64 && has_gaps && p.threads >= 2);
  Note("all_padding", p.padding.left >= p.kernel.width && p.dilation.height >= 2 &&
                          p.kernel.height >= 2 && p.stride.width > p.kernel.width && in[0] >= 2);
  Note("nan_in_tail", channels > 16 && channels % 16 == 1 && std::isfinite(p.output_max) &&
                          std::isnan(naive::At<float>(*call->input, 0, 0, 0, channels - 1)));
  return nullptr;
}

}  // namespace
}  // namespace lanefuzz

LF_PLUGIN(host) {
  using namespace lanefuzz;
  lf_add_kernel(host,
                {.name = "needles", .op = "max_pool", .create = Create, .plan = Plan, .run = Run},
                {.tiles = "output.c=16 window=9 output.w=4"});
}
