// A plug-in that is hard on the process that hosts it. POOL says whether it starts a thread, in its
// `constructor` or its `entry` point, or an OpenMP team in `openmp`.

#include <dlfcn.h>
#include <fnmatch.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tools/tests/naive.h"

namespace lanefuzz {
namespace {

sem_t asked, answered;
const lf_call* pooled_call = nullptr;
void (*parallel)(void (*work)(void*), void*, unsigned threads, unsigned flags) = nullptr;

bool PoolIs(std::string_view name) {
  const char* pool = std::getenv("POOL");
  return pool != nullptr && pool == name;
}

void StartPool() {
  sem_init(&asked, 0, 0);
  sem_init(&answered, 0, 0);
  const auto serve = [](void*) -> void* {
    for (;; sem_post(&answered)) {
      TEMP_FAILURE_RETRY(sem_wait(&asked));
      naive::MaxPool<float>(*pooled_call);
    }
  };
  pthread_t thread{};
  pthread_create(&thread, nullptr, serve, nullptr);
}

[[gnu::constructor]] void StartEarly() {
  if (PoolIs("constructor")) StartPool();
  if (!PoolIs("openmp")) return;
  // What `#pragma omp parallel` calls in GCC's runtime, whose team does not survive a fork.
  parallel = reinterpret_cast<decltype(parallel)>(
      dlsym(dlopen("libgomp.so.1", RTLD_NOW), "GOMP_parallel"));
  parallel([](void*) {}, nullptr, 2, 0);
}

const char* RunPooled(void*, const lf_call* call) {
  if (parallel != nullptr) {
    parallel([](void*) {}, nullptr, 2, 0);
    naive::MaxPool<float>(*call);
  } else {
    pooled_call = call;
    sem_post(&asked);
    TEMP_FAILURE_RETRY(sem_wait(&answered));
  }
  return nullptr;
}

template <const char* (*kFault)(size_t channels)>
const char* RunThen(void*, const lf_call* call) {
  naive::MaxPool<float>(*call);
  return kFault(call->input->shape[3]);
}

const char* Nothing(size_t) { return nullptr; }

const char* RoundsUp(size_t) {
  std::fesetround(FE_UPWARD);
  return nullptr;
}

const char* Sleeps(size_t channels) {
  if (channels >= 5) pause();
  return nullptr;
}

[[gnu::noinline]] const char* Asserts([[maybe_unused]] size_t channels) {
  assert(channels < 5);
  return nullptr;
}

// As a library does that prints a backtrace.
const char* AbortsSlowly(size_t channels) {
  if (channels < 5) return nullptr;
  usleep(600'000);
  std::abort();
}

const char* Picky(size_t channels) {
  return channels == 1 ? "too few" : channels > 4 ? "too many" : nullptr;
}

const char* Shouts(size_t channels) {
  if (channels == 1) return "\x1b[2Jdeclined";
  std::fputs("\x1b[2Jdying\n", stderr);
  std::abort();
}

}  // namespace
}  // namespace lanefuzz

LF_PLUGIN(host) {
  using namespace lanefuzz;
  if (PoolIs("entry")) StartPool();
  host->set_library(host, "\x1b[2Junruly");
  const lf_kernel kernels[] = {
      {.name = "pool", .run = RunPooled},
      {.name = "pool-asserts", .run = RunThen<Asserts>},
      {.name = "state-rounds", .run = RunThen<RoundsUp>},
      {.name = "state-bystander", .run = RunThen<Nothing>},
      {.name = "sleeps", .run = RunThen<Sleeps>},
      {.name = "asserts", .run = RunThen<Asserts>},
      {.name = "aborts-slowly", .run = RunThen<AbortsSlowly>},
      {.name = "picky", .run = RunThen<Picky>},
      {.name = "shouts", .run = RunThen<Shouts>},
  };
  for (lf_kernel kernel : kernels) {
    // Triage tries a failing case on every sibling.
    if (fnmatch(std::getenv("FAULTY_KERNELS"), kernel.name, 0) != 0) continue;
    kernel.op = "max_pool";
    lf_add_kernel(
        host, kernel,
        {.domain = "batch == 1 and input == 1x1 and kernel == 1x1 and stride == 1x1 and "
                   "dilation == 1x1 and padding == 0 and dense and threads == 1 and runs == 1"});
  }
}
