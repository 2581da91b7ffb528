// Which of a job's cases are made large, and how large.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/target/shared_job.h"
#include "testers/case/ladder.h"

namespace lanefuzz {

// Large cases get one case in so many of a job that counts its cases, or this share of the time of
// any other.
inline constexpr uint64_t kCasesPerLargeCase = 32;
inline constexpr double kShareOfLargeCases = 0.25;

// Each rung is a quarter as likely as the one below, so all take about the same time.
uint32_t DrawGrowth(uint64_t seed, int highest_rung = kRungs - 1);

// For the case that the job has just counted; 0 if it stays as it is.
uint32_t NextGrowth(const SharedJob& job, std::string_view input);

// Once that case has run.
void ChargeLargeCase(SharedJob& job, uint32_t growth, SharedJob::Clock::duration taken);

}  // namespace lanefuzz
