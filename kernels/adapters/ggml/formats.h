// The formats of weights that ggml's CPU backend multiplies.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/adapters/ggml/library.h"

namespace lanefuzz::ggml {

using Type = Term<ggml_type>;

// The type of one of our formats. Nothing if this version of the library lacks it.
std::optional<Type> FindType(std::string_view format);

struct WeightFormat {
  const char* name;
  lf_input_rounding input_rounding;  // its `vec_dot_type`, in src/ggml-cpu/ggml-cpu.c
  uint32_t terms_per_addition = 32;
};

// Those that this version has.
std::vector<std::pair<WeightFormat, ggml_type>> WeightFormats();

// Declares the formats that lanefuzz has no decoder for, with the library's own `to_float`.
void LendDecoders();
// Tells the report if the case rests on one of those.
void NoteDecoder(const lf_tensor& tensor);

}  // namespace lanefuzz::ggml
