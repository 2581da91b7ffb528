#include "kernels/builtin/loops/basics.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {
namespace {

void CopyWords(size_t bytes, const void* from, void* to) {
  size_t i = 0;
  for (; i + sizeof(uint64_t) <= bytes; i += sizeof(uint64_t))
    Write(At(to, i), Read<uint64_t>(At(from, i)));
  for (; i < bytes; ++i) *At(to, i) = *At(from, i);
}

template <typename T>
void TurnElements(size_t rows, size_t columns, const void* from, size_t from_stride, void* to,
                  size_t to_stride) {
  for (size_t column = 0; column < columns; ++column) {
    T* out = At<T>(to, column * to_stride);
    for (size_t row = 0; row < rows; ++row) out[row] = At<T>(from, row * from_stride)[column];
  }
}

}  // namespace

constinit const drivers::CopyMicrokernels kCopy = {
    sizeof(uint64_t),
    CopyWords,
    4,
    {TurnElements<uint8_t>, TurnElements<uint16_t>, TurnElements<uint32_t>}};

}  // namespace lanefuzz::builtin::scalar
