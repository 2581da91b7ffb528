// The threads of a library's pool spin while they wait, and a campaign leaves no processor idle for
// them. So a pool can take more time than all else, above all as it starts.
#pragma once

#include <chrono>

#include "fuzz/target/shared_job.h"

namespace lanefuzz {

// Whether a case may have this many threads now. A job that counts its cases ignores the clock.
inline bool AffordsThreads(const SharedJob& job, int threads) {
  constexpr int kElapsedPerSpent = 8, kFewThreads = 4;
  constexpr std::chrono::milliseconds kElapsedPerThread{50};
  const SharedJob::Clock::duration elapsed(job.elapsed);
  return job.CountsCases() || threads == 1 ||
         (kElapsedPerSpent * job.threads_time <= elapsed &&
          (threads <= kFewThreads || threads * kElapsedPerThread <= elapsed));
}

}  // namespace lanefuzz
