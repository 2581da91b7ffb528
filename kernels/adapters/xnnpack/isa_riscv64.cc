// XNNPACK's one variant on RISC-V, where it asks the system for the vectors and not cpuinfo.
#include "kernels/adapters/xnnpack/isa.h"

namespace lanefuzz::xnnpack {

std::span<const Isa> Isas() {
  static constexpr Isa kIsa = {.name = "rvv",
                               .cpu = "",
                               .float_gemm_tiles = "output.c=64 rows=7",
                               .quantized_gemm_tiles = "output.c=4 rows=4",
                               .depthwise_tiles = "output.c=16 window=9",
                               .vectors = LF_VECTORS_RVV};
  return {&kIsa, 1};
}

void HoldTo(const Isa&) {}

}  // namespace lanefuzz::xnnpack
