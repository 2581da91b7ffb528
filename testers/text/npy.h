// Tensors in NumPy's .npy format.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/operands.h"

namespace lanefuzz {

// The elements in row-major order, from a file of any version, byte order and memory order. Throws
// BadInput, which says what was expected, unless it holds this format and shape; axes of extent 1
// do not count, and neighbouring axes may be merged. Nothing past the header is read before that is
// known. The message has `order_hint` if the shape is wrong but has the right size.
std::vector<double> ReadNpy(const std::filesystem::path& path, const reference::Format& format,
                            const reference::Shape& shape, std::string_view order_hint = "");

// A version 1 file of dense row-major elements.
std::string FormatNpy(const reference::Format& format, const reference::Shape& shape,
                      std::span<const std::byte> elements);

}  // namespace lanefuzz
