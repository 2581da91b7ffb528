// Moves elements between a strided tensor and a dense row-major array.
#pragma once

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

// Of the dense array.
size_t DenseBytes(const lf_tensor& tensor);

void Scatter(const std::byte* dense, const lf_tensor& tensor);
void Gather(const lf_tensor& tensor, std::byte* dense);

}  // namespace lanefuzz
