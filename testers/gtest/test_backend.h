#pragma once

#include "testers/worker/backend.h"

namespace lanefuzz {

// The plug-in that LANEFUZZ_PLUGIN names, in the worker that LANEFUZZ_WORKER names.
Backend& TestBackend();

}  // namespace lanefuzz
