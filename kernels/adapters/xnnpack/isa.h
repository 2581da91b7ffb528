// The sets of microkernels that XNNPACK chooses among, once per process.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

namespace lanefuzz::xnnpack {

// An ISA that XNNPACK can be held to, with the tiles of the microkernels that init.c picks for it.
struct Isa {
  const char* name;
  const char* cpu;
  bool has_f16;
  const char* float_gemm_tiles;
  const char* quantized_gemm_tiles;
  const char* depthwise_tiles;
  // For one that is tuned to a core: the only operators in which it differs from an earlier ISA.
  std::initializer_list<std::string_view> operators = {};
  // The operators whose f32 GEMM masks its last inputs by their weights, in case those are padding.
  std::initializer_list<std::string_view> masking = {};
};

std::span<const Isa> Isas();

// Changes what cpuinfo says of this processor, so that xnn_initialize chooses `isa`.
void HoldTo(const Isa& isa);

}  // namespace lanefuzz::xnnpack
