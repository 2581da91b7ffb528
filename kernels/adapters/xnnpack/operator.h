// Runs an XNNPACK operator as a kernel. All operators share one life cycle, and differ only in the
// arguments of their `create` and `setup` functions.
#pragma once

#include <xnnpack.h>

#include <string_view>

#include "kernels/adapters/recorder/recorder.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::xnnpack {

enum class Family {
  kFullyConnected,
  kConv,
  kDepthwise,
  kHwc2Chw,
  kDeconv,
  kMaxPool,
  kAvgPool,
  kBinary,
  kSoftmax,
};

// What `create` is told of the geometry, and no set-up can change.
struct Geometry {
  size_t input_stride = 0, output_stride = 0;
  bool same_padding = false;  // XNNPACK works the padding out, for each set-up
  int32_t top = 0, right = 0, bottom = 0, left = 0;

  bool operator==(const Geometry&) const = default;
};

using Handle = recorder::Term<xnn_operator_t>;

struct Operator {
  Family family;
  lf_type type;
  std::string_view name;  // what follows xnn_create_ and xnn_setup_
  xnn_status (*create)(const lf_call&, const Geometry&, Handle&);
  xnn_status (*setup)(const lf_call&, const Handle&);

  bool IsNchw() const { return name.ends_with("_nchw_f32"); }
};

// Fills in a kernel's functions and context. `op` must outlive the kernel.
lf_kernel MakeKernel(const Operator& op);

}  // namespace lanefuzz::xnnpack
