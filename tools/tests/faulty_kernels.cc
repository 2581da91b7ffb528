// A plug-in of kernels that are wrong on purpose. Tests pick theirs with --kernel.

#include <fnmatch.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "tools/tests/naive.h"

namespace lanefuzz {
namespace {

using Call = const lf_call&;

size_t Batch(Call call) { return call.input->shape[0]; }
size_t Channels(Call call) { return call.input->shape[3]; }

volatile char* End(const lf_tensor& t) {
  const size_t* s = t.shape;
  return reinterpret_cast<char*>(&naive::At<float>(t, s[0] - 1, s[1] - 1, s[2] - 1, s[3] - 1) + 1);
}

void Spoil(Call call) {
  const size_t* s = call.output->shape;
  for (size_t i = 0; i < s[1] * s[2]; ++i)
    naive::At<float>(*call.output, 0, i / s[2], i % s[2], s[3] - 1) = 1234.5F;
}

// Past the reach of the sanitizer, as in a prebuilt library, so that the guard page has to see it.
__attribute__((no_sanitize("address"))) void ReadPastInput(Call call) {
  [[maybe_unused]] const char byte = *End(*call.input);
}
__attribute__((no_sanitize("address"))) void WritePastOutput(Call call) { *End(*call.output) = 1; }

void OverflowHeap(Call call) {
  auto* block = static_cast<volatile char*>(std::malloc(Channels(call)));
  block[Channels(call)] = 1;
  std::free(const_cast<char*>(block));
}

void OverflowInteger(Call) {
  volatile int most = INT_MAX;
  most = most + 1;
}

void Crash(Call) { std::raise(SIGSEGV); }

void Spin(Call) {
  for (volatile bool always = true; always;) {
  }
}

// A test sets FAULTS_FIXED to play the library's next version.
template <void (*kFault)(Call)>
void FromFiveChannels(Call call) {
  if (Channels(call) >= 5 && std::getenv("FAULTS_FIXED") == nullptr) kFault(call);
}

void ThreeFaults(Call call) {
  if (Channels(call) % 4 != 0) Spoil(call);
  if (call.params->stride.width >= 2 && call.params->kernel.height >= 3) Spoil(call);
  if (Batch(call) >= 3) WritePastOutput(call);
}

template <void (*kCommon)(Call)>
void CommonAndRare(Call call) {
  if (Channels(call) != 4) return kCommon(call);
  if (Batch(call) == 3 && call.params->dilation.width >= 2) WritePastOutput(call);
}

template <void (*kFault)(Call), int kPeriod>
void NowAndThen(Call call) {
  static int calls = 0;
  if (++calls % kPeriod == 0) kFault(call);
}

// It holds up triage for as long as a test wants, by defeating the worker's watch on hangs.
void StallsItsWorker(Call call) {
  FromFiveChannels<Spoil>(call);
  if (std::getenv("STALL") == nullptr || std::strcmp(program_invocation_short_name, "worker") != 0)
    return;
  std::raise(SIGSTOP);
}

void Leak(Call) {
  constexpr size_t kBytes = 4 << 20;
  static void* volatile latest = nullptr;
  latest = std::memset(std::malloc(kBytes), 1, kBytes);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (usage.ru_maxrss > 512 << 10 || latest == nullptr) std::abort();
}

void SpoilWithoutAsan(Call call) {
  if (!__has_feature(address_sanitizer)) Spoil(call);
}

void Abort(Call) { std::abort(); }
void Exit(Call) { std::exit(EXIT_SUCCESS); }
void Vanish(Call) { _exit(EXIT_SUCCESS); }

struct Faulty {
  const char* name;
  void (*after)(Call);  // what it does once its output is right
  const char* domain;
};

// Each failing experiment costs a process, and few fit in this domain.
constexpr const char* kOnePixel =
    "batch == 1 and input == 1x1 and kernel == 1x1 and stride == 1x1 and dilation == 1x1 and "
    "padding == 0 and dense and threads == 1 and runs == 1";

constexpr Faulty kKernels[] = {
    {"good-f32", [](Call) {}},
    {"mismatch", FromFiveChannels<Spoil>},
    {"read", FromFiveChannels<ReadPastInput>, kOnePixel},
    {"write", FromFiveChannels<WritePastOutput>, kOnePixel},
    {"asan", FromFiveChannels<OverflowHeap>, kOnePixel},
    {"ubsan", FromFiveChannels<OverflowInteger>, kOnePixel},
    {"crash", FromFiveChannels<Crash>, kOnePixel},
    {"abort", FromFiveChannels<Abort>},
    {"exit", FromFiveChannels<Exit>, kOnePixel},
    {"vanish", FromFiveChannels<Vanish>, kOnePixel},
    {"hang", FromFiveChannels<Spin>, kOnePixel},
    {R"(odd#[,"'name)", FromFiveChannels<Spoil>},
    {"always", Crash, kOnePixel},
    {"three", ThreeFaults},
    {"common-mismatch", CommonAndRare<Spoil>},
    {"common-crash", CommonAndRare<Crash>},
    {"flaky-mismatch", NowAndThen<Spoil, 29>},
    {"flaky-crash", NowAndThen<Crash, 211>},
    {"unsanitized-only", SpoilWithoutAsan},
    {"leak", Leak},
    {"stall-max_pool", StallsItsWorker},
};

const char* RunFaulty(void* faulty, const lf_call* call) {
  naive::MaxPool<float>(*call);
  static_cast<const Faulty*>(faulty)->after(*call);
  return nullptr;
}

const char* RunBytes(void*, const lf_call* call) {
  naive::MaxPool<uint8_t>(*call);
  return nullptr;
}

const char* Decline(void*, const lf_call*) { return "not today"; }

}  // namespace
}  // namespace lanefuzz

LF_PLUGIN(host) {
  using namespace lanefuzz;
  // Triage tries a failing case on every sibling, which is slow when those crash, leak and hang.
  const char* wanted = std::getenv("FAULTY_KERNELS");
  for (const Faulty& faulty : kKernels) {
    if (wanted != nullptr && fnmatch(wanted, faulty.name, 0) != 0) continue;
    lf_add_kernel(host,
                  {.name = faulty.name, .op = "max_pool", .context = &faulty, .run = RunFaulty},
                  {.domain = faulty.domain});
  }
  lf_add_kernel(host, {.name = "good-u8", .op = "max_pool", .type = LF_TYPE_U8, .run = RunBytes},
                {.tiles = "output.c=16 window=9 output.w=4"});
  lf_add_kernel(host, {.name = "stall-softmax", .op = "softmax", .run = Decline}, {});
  lf_add_kernel(host, {.name = "stall-add", .op = "add", .run = Decline}, {});
}
