#include "testers/check/watchdog.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <thread>

#include "testers/check/sentinel.h"

namespace lanefuzz {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLookPeriod{10};
std::atomic<milliseconds> patience_of_watchdog{kDefaultPatience};

std::chrono::nanoseconds TimeOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

std::chrono::nanoseconds ProcessorTimeOfOthers() {
  return TimeOn(CLOCK_PROCESS_CPUTIME_ID) - TimeOn(CLOCK_THREAD_CPUTIME_ID);
}

bool OthersAreAsleep() {
  std::error_code error;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", error)) {
    if (task.path().filename() == std::to_string(gettid())) continue;
    std::string status;  // "ID (NAME) STATE ..."
    std::getline(std::ifstream(task.path() / "stat"), status, '\0');
    if (status.find(") S ") == std::string::npos) return false;
  }
  return true;
}

// Sleep is counted in looks, and not read off a clock that runs on while the process is stopped.
[[noreturn]] void Watch(void (*on_hang)(uint64_t, int)) {
  while (true) {
    const uint64_t call = activity.calls;
    std::this_thread::sleep_for(kLookPeriod);
    const auto lasts = [&] { return activity.function != nullptr && activity.calls == call; };
    if (!lasts()) continue;
    const auto start = ProcessorTimeOfOthers();
    milliseconds asleep{};
    for (int hangs = 0; lasts(); std::this_thread::sleep_for(kLookPeriod)) {
      if (OthersAreAsleep()) asleep += kLookPeriod;
      if (ProcessorTimeOfOthers() - start >= Patience() || asleep >= 2 * Patience())
        on_hang(call, hangs++);
    }
  }
}

}  // namespace

void SetPatience(milliseconds patience) { patience_of_watchdog = patience; }
milliseconds Patience() { return patience_of_watchdog; }

void StartWatchdog(void (*on_hang)(uint64_t, int)) {
  // It must take no signal that was meant for the process.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(Watch, on_hang).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace lanefuzz
