// The lengths at which a kernel that scales with its vectors is run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

struct VectorLength {
  lf_vectors vectors;
  int bits;

  std::string_view Family() const;   // such as "sve"
  std::string_view Feature() const;  // of the CPU, as Linux names it
  std::string Name() const { return std::string(Family()) + std::to_string(bits); }
};

// tools/toolchain/architectures.bzl has an emulated CPU for each.
inline constexpr VectorLength kVectorLengths[] = {
    {LF_VECTORS_SVE, 128}, {LF_VECTORS_SVE, 256}, {LF_VECTORS_SVE, 512}, {LF_VECTORS_SVE, 2048},
    {LF_VECTORS_SME, 256}, {LF_VECTORS_SME, 512}, {LF_VECTORS_RVV, 128}, {LF_VECTORS_RVV, 256},
    {LF_VECTORS_RVV, 512}, {LF_VECTORS_RVV, 1024}};

// The one that the name of a kernel or variant ends in; null if there is none.
const VectorLength* LengthIn(std::string_view name);

// Whether two names are those of one kernel, at two lengths.
bool DifferInLengthAlone(std::string_view a, std::string_view b);

// 0 if the CPU has no such vectors.
size_t CurrentVectorBytes(lf_vectors vectors);

// Arm lets a thread, and those that it starts, choose among the lengths that its CPU has. Returns
// whether the thread now has this one.
bool SwitchTo(const VectorLength& length);

// The names of those that this machine has.
std::vector<std::string> NativeLengths();

}  // namespace lanefuzz
