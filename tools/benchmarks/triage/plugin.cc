// Plain kernels with the faults of planted.h. It is not instrumented, like a prebuilt library.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "kernels/api/lanefuzz.h"
#include "tools/benchmarks/triage/planted.h"

namespace lanefuzz::planted {
namespace {

std::vector<Fault> faults;
volatile char* struck_alone = nullptr;

struct Variant {
  int op, width;
};

struct Instance {
  Variant variant;
  int64_t setups = 0;
  size_t elements = 0;
  bool has_grown = false;
  std::string told;
};

float* Pixel(const lf_tensor& t, size_t n, size_t y, size_t x) {
  return reinterpret_cast<float*>(static_cast<char*>(t.data) + n * t.stride[0] + y * t.stride[1] +
                                  x * t.stride[2]);
}

float* Last(const lf_tensor& t) {
  return Pixel(t, t.shape[0] - 1, t.shape[1] - 1, t.shape[2] - 1) + t.shape[3] - 1;
}

float Compute(int op, const lf_call& call, size_t n, size_t y, size_t x, size_t c) {
  const lf_params& p = *call.params;
  const size_t* in = call.input->shape;
  const auto* weights = op == kMaxPool ? nullptr : static_cast<const float*>(call.weights->data);
  float result = call.bias != nullptr ? static_cast<const float*>(call.bias->data)[c] : 0;
  if (op == kFullyConnected) {
    const float* row = Pixel(*call.input, n, y, x);
    for (size_t k = 0; k < in[3]; ++k) result += row[k] * weights[c * in[3] + k];
    return result;
  }
  if (op == kMaxPool) result = p.output_min;
  for (ptrdiff_t i = 0; i < p.kernel.height; ++i) {
    const size_t row = y * p.stride.height + i * p.dilation.height - p.padding.top;
    for (ptrdiff_t j = 0; j < p.kernel.width && row < in[1]; ++j) {
      const size_t column = x * p.stride.width + j * p.dilation.width - p.padding.left;
      if (column >= in[2]) continue;
      const float value = Pixel(*call.input, n, row, column)[c];
      result = op == kMaxPool ? std::max(result, value)
                              : result + value * weights[(i * p.kernel.width + j) * in[3] + c];
    }
  }
  return result;
}

Traits TraitsOf(const Instance& instance, const lf_call& call) {
  const lf_params& p = *call.params;
  const size_t *in = call.input->shape, *out = call.output->shape;
  Traits t{};
  t[kBatch] = in[0], t[kInputWidth] = in[2], t[kInputChannels] = in[3];
  t[kOutputHeight] = out[1], t[kOutputWidth] = out[2], t[kOutputChannels] = out[3];
  t[kRows] = out[0] * out[1] * out[2];
  t[kTaps] = p.kernel.height * p.kernel.width;
  t[kStrideY] = p.stride.height, t[kStrideX] = p.stride.width;
  t[kDilationY] = p.dilation.height, t[kDilationX] = p.dilation.width;
  t[kMostStride] = std::max(t[kStrideY], t[kStrideX]);
  t[kMostDilation] = std::max(t[kDilationY], t[kDilationX]);
  t[kPadTop] = p.padding.top, t[kPadLeft] = p.padding.left;
  t[kMostPadding] = std::max({p.padding.top, p.padding.right, p.padding.bottom, p.padding.left});
  t[kPaddedWidth] = p.padding.left + in[2] + p.padding.right;
  t[kThreads] = p.threads;
  t[kNoBias] = call.bias == nullptr;
  t[kUpperClamp] = p.output_max != INFINITY;
  t[kClamped] = p.output_max != INFINITY || p.output_min != -INFINITY;
  t[kInputGap] = call.input->stride[2] != in[3] * sizeof(float);
  t[kOutputGap] = call.output->stride[2] != out[3] * sizeof(float);
  t[kSetup] = instance.setups, t[kGrown] = instance.has_grown;
  t[kEndsNegative] = *Last(*call.input) < 0;
  return t;
}

// `before` is what the last output held. The copies differ, so that none is merged with another.
template <int kSite>
[[gnu::noinline]] void Strike(Effect effect, const lf_call& call, const Traits& traits,
                              float before) {
  volatile float* last = Last(*call.output);
  const auto read = [](const volatile float* at) { [[maybe_unused]] const float value = *at; };
  // A kilobyte away is past any alignment, and inside the guard pages.
  constexpr int kFar = 256 + kSite;
  if (effect == kWildRead)
    effect = traits[kRows] * traits[kInputChannels] > 64 ? kReadAfter : kWrongValue;
  if (effect == kWrongValue) *last = std::abs(*last) < 1000 ? *last + 1234.5F : 0.5F;
  if (effect == kNanValue) *last = NAN;
  if (effect == kUnwritten) *last = before;
  if (effect == kReadAfter) read(Last(*call.input) + kFar);
  if (effect == kReadBefore) read(Pixel(*call.input, 0, 0, 0) - kFar);
  if (effect == kWriteAfter) last[kFar] = 0;
  if (effect == kNullPointer) read(reinterpret_cast<float*>(kFar * sizeof(float)));
  if (effect != kAssertion) return;
  std::fprintf(stderr, "check %d failed\n", kSite);
  std::abort();
}
constexpr decltype(&Strike<0>) kStrikes[kSites] = {Strike<0>, Strike<1>, Strike<2>, Strike<3>};

const char* Create(const void* variant, const lf_call*, void** state) {
  *state = new Instance{*static_cast<const Variant*>(variant)};
  return nullptr;
}

const char* SetUp(void* state, const lf_call* call, lf_plan*) {
  Instance& instance = *static_cast<Instance*>(state);
  const size_t* in = call->input->shape;
  const size_t elements = in[0] * in[1] * in[2] * in[3];
  instance.has_grown = instance.setups++ > 0 && elements > instance.elements;
  instance.elements = elements;
  return nullptr;
}

const char* Run(void* state, const lf_call* call) {
  Instance& instance = *static_cast<Instance*>(state);
  const auto [op, width] = instance.variant;
  const float before = *Last(*call->output);
  const size_t* out = call->output->shape;
  for (size_t i = 0; i < out[0] * out[1] * out[2]; ++i) {
    const size_t n = i / out[2] / out[1], y = i / out[2] % out[1], x = i % out[2];
    for (size_t c = 0; c < out[3]; ++c) {
      Pixel(*call->output, n, y, x)[c] = std::clamp(
          Compute(op, *call, n, y, x, c), call->params->output_min, call->params->output_max);
    }
  }
  const Traits traits = TraitsOf(instance, *call);
  if (faults.empty()) {
    for (const int64_t trait : traits) instance.told += std::to_string(trait) + " ";
    call->host->set_implementation(call->host, instance.told.c_str());
  }
  const auto strikes = [&](const Fault& fault) { return fault.Strikes(op, width, traits); };
  const bool is_alone = std::count_if(faults.begin(), faults.end(), strikes) == 1;
  for (size_t i = 0; i < faults.size(); ++i) {
    if (!strikes(faults[i])) continue;
    if (is_alone && struck_alone != nullptr) struck_alone[i] = 1;
    kStrikes[faults[i].site](faults[i].effect, *call, traits, before);
  }
  return nullptr;
}

void Destroy(void* state) { delete static_cast<Instance*>(state); }

}  // namespace
}  // namespace lanefuzz::planted

LF_PLUGIN(host) {
  using namespace lanefuzz::planted;
  Plan plan{{kFullyConnected, kDepthwise, kMaxPool}};
  if (const char* seed = std::getenv(kSeedVariable))
    plan = DrawPlan(std::strtoull(seed, nullptr, 10));
  faults = plan.faults;
  if (const char* log = std::getenv(kLogVariable)) {
    const int fd = open(log, O_RDWR | O_CLOEXEC);
    struck_alone = static_cast<char*>(mmap(nullptr, kMostFaults, PROT_WRITE, MAP_SHARED, fd, 0));
    close(fd);
  }
  constexpr const char* kDomains[kOps] = {"transposed_weights == false",
                                          "layout == nhwc and depth_multiplier == 1", ""};
  static Variant variants[kOps][kWidths];
  for (const int op : plan.ops) {
    for (int width = 0; width < kWidths; ++width) {
      variants[op][width] = {op, width};
      lf_add_kernel(host,
                    {.name = KernelName(op, width).c_str(),
                     .op = kOpNames[op],
                     .context = &variants[op][width],
                     .create = Create,
                     .plan = SetUp,
                     .run = Run,
                     .destroy = Destroy},
                    {.domain = kDomains[op]});
    }
  }
}
