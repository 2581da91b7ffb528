// One of the host's tensors as a tensor of the library.
#pragma once

#include <arm_compute/runtime/Tensor.h>

#include <vector>

#include "kernels/adapters/acl/library.h"

namespace lanefuzz::acl {

// From the innermost in memory, which is the library's order.
using Extents = std::vector<size_t>;

Term<arm_compute::DataLayout> Layout(lf_layout layout);

// The library's order is: describe every tensor, configure the layer, which may widen their
// borders, and only then give them memory.
class Operand {
 public:
  // An absent one, which the library takes as null.
  Operand() = default;

  // An input or output. Its border, and a gap between its rows, become the tensor's padding.
  static Operand Image(recorder::Owner& owner, const char* name, const lf_tensor& image,
                       lf_layout layout);
  // The same, with a row for each pixel.
  static Operand Matrix(recorder::Owner& owner, const char* name, const lf_tensor& image);
  // An input or output of any rank, whose last two axes may be swapped in memory. It has no border.
  static Operand Rows(recorder::Owner& owner, const char* name, const lf_tensor& tensor,
                      bool transposed = false);
  // Weights or a bias, which may be null.
  static Operand Constant(recorder::Owner& owner, const char* name, const lf_tensor* constant,
                          lf_layout layout, bool transposed = false);

  const Term<arm_compute::Tensor*>& tensor() const { return tensor_; }
  Term<arm_compute::ITensorInfo*> Info() const;

  // The border that the host has to allocate around an input or output.
  lf_sides Border() const;

  // Hands over an input or output as it is.
  void Import(const lf_tensor& image) const;
  // The host's constants are dense, in the `given` layout. Where the layer wants a border or the
  // other layout, the library copies them into guarded memory.
  void ImportConstant(recorder::Owner& owner, const char* name, const lf_tensor* constant,
                      lf_layout given = LF_NHWC) const;

 private:
  Operand(recorder::Owner& owner, const char* name, const lf_tensor& host, const Extents& extents,
          lf_layout layout);

  void Pad(const lf_tensor& image, size_t row_bytes) const;
  void ImportMemory(const Term<void*>& buffer) const;

  Term<arm_compute::Tensor*> tensor_;
  bool transposed_ = false;
  bool flattened_ = false;  // its one plane is several of the host's
  bool has_border_ = true;
};

}  // namespace lanefuzz::acl
