// What the translators share whose operators have their fields in `Setup`.
#pragma once

#include "testers/gtest/setup_members.h"
#include "testers/onnx/translation.h"

namespace lanefuzz::onnx_vectors {

Example MakeExample(std::string_view op, const Setup& s, const Array& expected);

// Integers that the vector gives no quantization stand for themselves.
Setup TypedSetup(const Vector& v);

// The operands of a convolution or a matrix product, in its float, Integer or QLinear form.
struct Weighted {
  Setup setup;
  Array weights, bias;
};

Weighted ReadWeighted(const Vector& v);

void SetBias(const Array& bias, Setup& s);

}  // namespace lanefuzz::onnx_vectors
