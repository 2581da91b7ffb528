// Runs an XNNPACK operator as a kernel. All operators share one life cycle, and differ only in the
// arguments of their `create` and `setup` functions.
#pragma once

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

struct Operator {
  Family family;
  lf_type type;
  recorder::Function create, setup;

  bool IsNchw() const { return std::string_view(create.name()).ends_with("_nchw_f32"); }
};

// Fills in a kernel's functions and context. `op` must outlive the kernel.
lf_kernel MakeKernel(const Operator& op);

}  // namespace lanefuzz::xnnpack
