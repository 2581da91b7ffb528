// The sets of microkernels that XNNPACK chooses among, once per process.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::xnnpack {

// An ISA that XNNPACK can be held to, with the tiles of the microkernels that it picks for it.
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
  lf_vectors vectors = LF_VECTORS_FIXED;

  bool Needs(std::string_view feature) const {
    return std::string_view(cpu).find(feature) != std::string_view::npos;
  }
  // On x86-64, f16 is widened to be computed, and fewer operators have it.
  bool HasF16Arithmetic() const { return Needs("asimdhp"); }
};

std::span<const Isa> Isas();

// Changes what cpuinfo says of this processor, so that xnn_initialize chooses `isa`.
void HoldTo(const Isa& isa);

}  // namespace lanefuzz::xnnpack
