// What XNNPACK keeps per process: its ISA, its allocator and thread pools. And what its statuses
// mean.
#pragma once

#include <pthreadpool.h>
#include <xnnpack.h>

#include <string>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/adapters/xnnpack/isa.h"

namespace lanefuzz::xnnpack {

// Only the first call in a process has an effect on the library. It starts no thread and allocates
// nothing, so the process may fork afterwards.
void Initialize(const Isa& isa);

const Isa& HeldIsa();

// Thrown from any depth of a translation, and caught before it reaches the C ABI.
struct Declined {
  const char* reason;
};

// Throws Declined if the status rejects the parameters, and aborts on any other failure.
void RequireAccepted(xnn_status status, std::string_view function);

// For a call that the library may turn down, and one that it may not.
void Ask(const auto& function, const auto&... arguments) {
  RequireAccepted(Call(function, arguments...), function.text);
}
void Require(const auto& function, const auto&... arguments) {
  if (const xnn_status status = Call(function, arguments...); status != xnn_status_success)
    recorder::Abort(function.text, "failed with status " + std::to_string(status));
}

// Null for one thread.
const recorder::Term<pthreadpool_t>& ThreadPool(int threads);
// Stops that pool's workers from spinning.
void LetSleep(int threads);

// XNNPACK has no version number, so this names the build ID of the shared object that was loaded.
std::string Identity();

}  // namespace lanefuzz::xnnpack
