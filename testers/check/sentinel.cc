#include "testers/check/sentinel.h"

#include <fmt/core.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "testers/check/allocator.h"
#include "testers/check/arena.h"
#include "testers/check/sanitizer.h"
#include "testers/check/site.h"

#pragma weak __asan_get_report_description
#pragma weak __asan_get_report_pc
#pragma weak __asan_set_error_report_callback

extern "C" __attribute__((weak)) void __ubsan_get_current_report_data(
    const char** kind, const char** message, const char** file, unsigned* line, unsigned* column,
    char** address);

namespace lanefuzz {

namespace {

FatalHandler fatal_handler = nullptr;
pthread_t calling_thread;
std::atomic<uint64_t> hung_call;
std::atomic_flag dying;
bool deferring = false;
struct sigaction displaced[NSIG];

bool InKernel() { return activity.function != nullptr && fatal_handler != nullptr; }

// One thread reports; others that fail meanwhile wait for the process to end.
void BeginToDie() {
  while (dying.test_and_set()) pause();
}

[[noreturn]] void Die(Kind kind, Symptom symptom, std::string detail = "",
                      const Amounts& amounts = {}) {
  symptom.call = activity.function;
  // A stray access before the end is more likely the cause, and says more.
  if (const auto stray = Arena::Get().Inspect()) {
    detail = "first it " + stray->summary + "\n" + detail;
    symptom.buffer = stray->symptom.buffer;
    symptom.side = stray->symptom.side;
  }
  Verdict verdict = Failed(kind, std::move(symptom), amounts);
  verdict.detail = allocations.Note() + detail;
  verdict.setup = activity.setup;
  fatal_handler(verdict);
  std::_Exit(EXIT_FAILURE);
}

void* InstructionOf(void* context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return reinterpret_cast<void*>(machine.gregs[REG_RIP]);
#elif defined(__riscv)
  return reinterpret_cast<void*>(machine.__gregs[REG_PC]);
#else
  return reinterpret_cast<void*>(machine.pc);
#endif
}

void OnFault(int number, siginfo_t* info, void* context) {
  if (!InKernel()) {  // our own fault, or damage that cannot be pinned on a call
    const struct sigaction none{};
    sigaction(number, deferring ? &displaced[number] : &none, nullptr);
    std::raise(number);
    return;
  }
  if (number == SIGSEGV && Arena::Get().OpenGuard(info->si_addr, InstructionOf(context))) return;
  BeginToDie();
  const void* culprit = FirstFrameOutsideRuntime(InstructionOf(context));
  Die(Kind::kCrash, {.error = strsignal(number), .site = SiteOf(culprit)}, Locate(culprit));
}

void DieIfStillHung(const void* instruction) {
  if (!InKernel() || activity.calls != hung_call || dying.test_and_set()) return;
  Die(Kind::kHang, {.error = "no return"},
      instruction != nullptr ? Locate(FirstFrameOutsideRuntime(instruction)) : "",
      {Patience().count()});
}

void OnHangSignal(int, siginfo_t*, void* context) { DieIfStillHung(InstructionOf(context)); }

// The calling thread can say where it is stuck, unless the kernel has blocked its signals.
void OnHang(uint64_t call, int earlier) {
  constexpr int kMostSignals = 100;
  hung_call = call;
  if (earlier >= kMostSignals) return DieIfStillHung(nullptr);
  if (!dying.test()) pthread_kill(calling_thread, SIGRTMIN);
}

void WatchThisThread() {
  calling_thread = pthread_self();
  StartWatchdog(OnHang);
}

// qemu-x86_64 7.2 enters a handler with its stack misaligned.
template <auto kHandler>
#if defined(__x86_64__)
[[gnu::force_align_arg_pointer]]
#endif
void Aligned(int number, siginfo_t* info, void* context) {
  kHandler(number, info, context);
}

void Handle(int number, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(number, &action, &displaced[number]);
}

Symptom AddressError() {
  return {.error = fmt::format("AddressSanitizer: {}", __asan_get_report_description()),
          .site = SiteOf(__asan_get_report_pc())};
}

void OnAddressReport(const char* report) {
  if (!InKernel() || deferring) return;
  // The access and its stack; the dump of shadow memory helps nobody here.
  std::string_view text = report;
  text.remove_prefix(std::min(text.find('\n', text.find("ERROR")) + 1, text.size()));
  text =
      text.substr(0, std::min(text.find("\n\n"), text.rfind('\n', text.find("lanefuzz::Checker"))));
  BeginToDie();
  Die(Kind::kSanitizer, AddressError(), std::string(text));
}

}  // namespace

void InstallSentinel(FatalHandler handler) {
  if (std::exchange(fatal_handler, handler) != nullptr) return;
  static char stack[1 << 18];  // a kernel may have used up its own
  const stack_t alternate{.ss_sp = stack, .ss_size = sizeof stack};
  sigaltstack(&alternate, nullptr);
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    Handle(number, Aligned<OnFault>);
  Handle(SIGRTMIN, Aligned<OnHangSignal>);
  WatchThisThread();
  pthread_atfork(nullptr, nullptr, [] {
    if (!InKernel()) WatchThisThread();  // a kernel's own child is not ours to watch
  });
  std::atexit([] {
    if (!InKernel()) return;
    BeginToDie();
    Die(Kind::kCrash, {.error = "called exit"});
  });
  if (&__asan_set_error_report_callback != nullptr)
    __asan_set_error_report_callback(OnAddressReport);
}

void DeferToRuntime() {
  deferring = true;
  SetSymbolizing(true);
}

}  // namespace lanefuzz

// The sanitizers call these before they print a report.
extern "C" void __asan_on_error() {
  if (!lanefuzz::InKernel()) return;
  lanefuzz::SetPatience(std::chrono::minutes(1));
  if (lanefuzz::IsSymbolizing()) return;
  lanefuzz::BeginToDie();
  lanefuzz::Die(lanefuzz::Kind::kSanitizer, lanefuzz::AddressError());
}

extern "C" void __ubsan_on_report() {
  if (!lanefuzz::InKernel() || lanefuzz::deferring) return;
  lanefuzz::BeginToDie();
  const char *kind = nullptr, *message = nullptr, *file = nullptr;
  unsigned line = 0, column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  lanefuzz::Die(lanefuzz::Kind::kSanitizer,
                {.error = fmt::format("UndefinedBehaviorSanitizer: {}", kind),
                 .message = fmt::format("{}:{}", file, line)},
                fmt::format("{}:{}: {}", file, line, message));
}

// Signals are the sentinel's. The small quarantine keeps a worker's memory flat, and operators that
// a failure cut short are expected to leak. An absurd allocation fails even where the system would
// promise it.
extern "C" const char* __asan_default_options() {
  return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0:"
         "quarantine_size_mb=8:malloc_context_size=4:allocator_may_return_null=1:"
         "max_allocation_size_mb=65536";
}
