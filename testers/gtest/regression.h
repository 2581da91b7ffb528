// What a regression test calls. The kernel runs in a worker, so even a crash is an ordinary test
// failure. The variables LANEFUZZ_WORKER and LANEFUZZ_PLUGIN name the two.
#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "testers/case/case.h"

namespace lanefuzz {

// Both fail if the kernel is gone or declines the case, and skip on a CPU that cannot run it.
// Each set-up is whole: it takes nothing from the one before.
void ExpectPass(std::string_view kernel, std::string_view op, const std::vector<Setup>& setups);

// For a bug in an outside library: passes while the case fails, and fails once it is fixed.
void ExpectKnownBug(std::string_view kernel, std::string_view op, const std::vector<Setup>& setups);

}  // namespace lanefuzz
