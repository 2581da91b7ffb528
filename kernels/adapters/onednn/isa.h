// The sets of instructions that oneDNN can be held to.
#pragma once

#include <vector>

#include "kernels/adapters/onednn/calls.h"

namespace lanefuzz::onednn {

struct Isa {
  const char* name;
  const char* cpu;
  Named<dnnl_cpu_isa_t> limit{};
  const char* tiles = "output.c=16 output.c=64 input.c=16 output.w=6";
  // Beside f32: see has_data_type_support in src/cpu/platform.cpp.
  std::vector<lf_type> floats = {};
  lf_vectors vectors = LF_VECTORS_FIXED;
};

std::vector<Isa> Isas();

// Whether the ISA that the library is held to has vectors of 16 floats.
bool HasWideVectors();

}  // namespace lanefuzz::onednn
