// What XNNPACK keeps per process: its ISA, its allocator and thread pools.
#pragma once

#include <pthreadpool.h>

#include <string>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/xnnpack/isa.h"

namespace lanefuzz::xnnpack {

// Only the first call in a process has an effect on the library. It starts no thread and allocates
// nothing, so the process may fork afterwards.
void Initialize(const Isa& isa);

// Null for one thread.
const recorder::Term<pthreadpool_t>& ThreadPool(int threads);

// XNNPACK has no version number, so this names the build ID of the shared object that was loaded.
std::string Identity();

}  // namespace lanefuzz::xnnpack
