// What the functions of the C ABI are handed.
#pragma once

#include <span>

#include "reference/operands.h"
#include "testers/case/operator.h"

namespace lanefuzz {

// Gives a view its operand's name and quantization, but for the scales of its channels.
lf_tensor Named(lf_tensor view, const Operand& declared, const reference::Operand& operand);

// `tensors` is by operand, and null where the case has none. The call refers to it.
lf_call MakeCall(const lf_params& params, std::span<const lf_tensor* const> tensors);

}  // namespace lanefuzz
