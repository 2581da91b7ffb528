// The .npy files that hold a case's tensors. A case itself holds only values.
#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

#include "testers/case/operator.h"

namespace lanefuzz {

using TensorKey = std::pair<size_t, size_t>;  // set-up and operand

inline constexpr std::string_view kFileOrder = "file_order";

struct TensorFiles : std::map<TensorKey, std::filesystem::path> {
  bool in_pytorch_order = false;  // what the line's kFileOrder says
};

// The elements that a kElements field gets from its file. Throws BadInput.
Elements ReadTensor(const Case& c, size_t setup, const Field& field, const TensorFiles& files);

}  // namespace lanefuzz
