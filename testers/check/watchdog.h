// Notices a call that hangs. It watches from a thread of its own, since a timer's signal would wake
// a kernel that sleeps, and so hide a deadlock.
#pragma once

#include <chrono>
#include <cstdint>

namespace lanefuzz {

// A call hangs once it has used this much processor time, or once every thread has been asleep for
// twice as long. Waiting for a processor or a disk counts as neither, nor does being suspended.
void SetPatience(std::chrono::milliseconds patience);
std::chrono::milliseconds Patience();
inline constexpr std::chrono::milliseconds kDefaultPatience{1000};

// The watchdog's thread calls `on_hang` at every look while that call lasts, with the number of
// earlier times. A forked child must start its own.
void StartWatchdog(void (*on_hang)(uint64_t call, int earlier));
void StopWatchdog();

// Of all this process's threads but the one that asks.
std::chrono::nanoseconds ProcessorTimeOfOthers();

}  // namespace lanefuzz
