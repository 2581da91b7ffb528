// What XNNPACK keeps per process: its ISA, its allocator and thread pools.
#pragma once

#include <pthreadpool.h>

#include <span>
#include <string>

namespace lanefuzz::xnnpack {

// An ISA that XNNPACK can be held to, with the tiles of the microkernels that init.c picks for it.
struct Isa {
  const char* name;
  const char* cpu;
  bool has_f16;
  const char* float_gemm_tiles;
  const char* quantized_gemm_tiles;
  const char* depthwise_tiles;
};

// In rising order.
std::span<const Isa> Isas();

// Only the first call in a process has an effect on the library. It starts no thread and allocates
// nothing, so the process may fork afterwards.
void Initialize(const Isa& isa);

// Null for one thread.
pthreadpool_t ThreadPool(int threads);

// XNNPACK has no version number, so this names the build ID of the shared object that was loaded.
std::string Identity();

}  // namespace lanefuzz::xnnpack
