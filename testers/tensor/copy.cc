#include "testers/tensor/copy.h"

#include <cstring>
#include <type_traits>

namespace lanefuzz {
namespace {

template <size_t N>
using Bytes = std::integral_constant<size_t, N>;

template <typename Size, typename Visit>
void Walk(const lf_tensor& tensor, size_t axis, size_t axes, std::byte* at, Size size,
          Visit& visit) {
  const size_t extent = tensor.shape[axis];
  const size_t stride = tensor.stride[axis];
  if (axis + 1 == axes) {
    for (size_t i = 0; i < extent; ++i) visit(at + i * stride, size);
  } else {
    for (size_t i = 0; i < extent; ++i) Walk(tensor, axis + 1, axes, at + i * stride, size, visit);
  }
}

// Calls visit(address, size) on the longest contiguous runs, in logical order. The size of a lone
// element is a constant, so that moving it is one instruction and not a call.
template <typename Visit>
void ForEachRun(lf_tensor tensor, Visit visit) {
  if (DenseBytes(tensor) == 0) return;
  if (tensor.block_elements > 1) tensor.shape[tensor.rank - 1] /= tensor.block_elements;
  size_t run = tensor.block_bytes;
  size_t axes = tensor.rank;
  while (axes > 0 && (tensor.stride[axes - 1] == run || tensor.shape[axes - 1] == 1)) {
    run *= tensor.shape[--axes];
  }
  auto* data = static_cast<std::byte*>(tensor.data);
  if (axes == 0) return visit(data, run);
  if (run == 1) return Walk(tensor, 0, axes, data, Bytes<1>(), visit);
  if (run == 2) return Walk(tensor, 0, axes, data, Bytes<2>(), visit);
  if (run == 4) return Walk(tensor, 0, axes, data, Bytes<4>(), visit);
  Walk(tensor, 0, axes, data, run, visit);
}

}  // namespace

size_t DenseBytes(const lf_tensor& tensor) {
  size_t count = 1;
  for (size_t axis = 0; axis < tensor.rank; ++axis) count *= tensor.shape[axis];
  return count / tensor.block_elements * tensor.block_bytes;
}

void Scatter(const std::byte* dense, const lf_tensor& tensor) {
  ForEachRun(tensor, [&](std::byte* at, auto size) {
    std::memcpy(at, dense, size);
    dense += size;
  });
}

void Gather(const lf_tensor& tensor, std::byte* dense) {
  ForEachRun(tensor, [&](const std::byte* at, auto size) {
    std::memcpy(dense, at, size);
    dense += size;
  });
}

}  // namespace lanefuzz
