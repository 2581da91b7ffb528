#include "testers/check/watchdog.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>
#include <memory>
#include <thread>

#include "testers/check/sentinel.h"

namespace lanefuzz {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLookPeriod{10}, kLongestLookPeriod{160};
std::atomic<milliseconds> patience_of_watchdog{kDefaultPatience};

std::chrono::nanoseconds TimeOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

bool IsAsleep(const char* task) {
  const int fd = open(fmt::format("/proc/self/task/{}/stat", task).c_str(), O_RDONLY | O_CLOEXEC);
  char status[64] = {};  // "ID (NAME) STATE ..."
  const bool is_read = read(fd, status, sizeof status - 1) > 0;
  close(fd);
  return is_read && std::strstr(status, ") S ") != nullptr;
}

// By the C library, which MSan sees into even where the C++ one was built without it.
bool OthersAreAsleep() {
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  const std::string self = fmt::format("{}", gettid());
  while (const dirent* task = tasks != nullptr ? readdir(tasks.get()) : nullptr) {
    if (task->d_name[0] != '.' && task->d_name != self && !IsAsleep(task->d_name)) return false;
  }
  return true;
}

std::atomic<bool> is_wanted = false;
std::thread* watchdog = nullptr;  // never destroyed, since a forked child cannot join its parent's

// Sleep is counted in looks, and not read off a clock that runs on while the process is stopped.
void Watch(void (*on_hang)(uint64_t, int)) {
  for (milliseconds period = kLookPeriod; is_wanted;) {
    const uint64_t call = activity.calls;
    std::this_thread::sleep_for(period);
    // Most workers of a campaign are idle, and their looks add up.
    period = activity.calls == call ? std::min(2 * period, kLongestLookPeriod) : kLookPeriod;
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

std::chrono::nanoseconds ProcessorTimeOfOthers() {
  return TimeOn(CLOCK_PROCESS_CPUTIME_ID) - TimeOn(CLOCK_THREAD_CPUTIME_ID);
}

void SetPatience(milliseconds patience) { patience_of_watchdog = patience; }
milliseconds Patience() { return patience_of_watchdog; }

void StartWatchdog(void (*on_hang)(uint64_t, int)) {
  // It must take no signal that was meant for the process.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  is_wanted = true;
  watchdog = new std::thread(Watch, on_hang);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void StopWatchdog() {
  is_wanted = false;
  watchdog->join();
}

}  // namespace lanefuzz
