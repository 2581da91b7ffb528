// How an engine's entry points reach a target. A program links one way of running, supervised.cc
// or service_target.cc, and one engine, libfuzzer.cc, afl.cc or own_engine.cc.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/target/shared_job.h"
#include "testers/case/operator.h"

namespace lanefuzz {

// From the way of running. StartTarget returns the operator to mutate inputs for, or null to leave
// mutation to the engine.
const Operator* StartTarget();
// Returns false if it ran another case in the input's place, whose features are not the input's.
bool RunTarget(std::string_view input);
inline FirstInputs* first_inputs = nullptr;  // if StartTarget has any
inline Population* population = nullptr;     // likewise

// From the engine.
void FeedEngine(uint32_t feature);

}  // namespace lanefuzz
