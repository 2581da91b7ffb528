#pragma once

#include "testers/worker/backend.h"

namespace lanefuzz {

// The plug-in that LANEFUZZ_PLUGIN names, in the worker that LANEFUZZ_WORKER names, behind the
// command in LANEFUZZ_RUN_UNDER if there is one.
Backend& TestBackend();

}  // namespace lanefuzz
