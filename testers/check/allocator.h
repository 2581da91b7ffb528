// The memory that a kernel asks the host for.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

// The ABI's callbacks have no context, so there is one for the process. The checker sets it anew
// before each `create`.
struct Allocations {
  size_t exact_alignment = 0;  // if not 0, nothing is aligned further than this, or than it asks
  size_t failing = 0;          // which one returns null, counting from 1
  size_t count = 0;
  const char* failed_name = nullptr;

  // A line for a failure's detail. Empty if no allocation has failed.
  std::string Note() const;
};
inline Allocations allocations;

// The `allocate` and `release` of lf_host.
void* AllocateForKernel(const lf_host* host, const char* name, size_t bytes, size_t alignment);
void ReleaseForKernel(const lf_host* host, void* memory);

}  // namespace lanefuzz
