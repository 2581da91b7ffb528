// The references of a transformer's operators, with the operands that each takes. Any operand but
// the first may be absent where docs/transformers.md says so.
#pragma once

#include <cstdint>

#include "reference/operands.h"

namespace lanefuzz::reference {

enum class NormFunction : int32_t { layer, rms, group, l2 };
enum class Pairing : int32_t { adjacent, halves };

// Input, gamma, beta, output.
Reference Norm();
// Input, positions, frequency factors, output.
Reference Rope();
// Input, mask, sinks, output. With neither these nor a scale, it is Softmax.
Reference MaskedSoftmax();
// Query, key, value, mask, sinks, output.
Reference Attention();

inline double FieldValue(const Operands& operands, const char* name) {
  return lf_find_field(&operands.params, name)->value[0];
}

}  // namespace lanefuzz::reference
