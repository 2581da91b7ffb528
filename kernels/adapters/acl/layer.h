// One set-up as a function object of the library, which is configured for one shape.
#pragma once

#include <arm_compute/runtime/IFunction.h>

#include "kernels/adapters/acl/operand.h"

namespace lanefuzz::acl {

class Layer {
 public:
  // One of these comes first. Each throws Declined if the library's `validate` rejects the set-up.
  using Configure = void (Layer::*)(const lf_call& call);
  void FullyConnected(const lf_call& call);
  void GemmConv(const lf_call& call);
  void DirectConv(const lf_call& call);
  void DepthwiseConv(const lf_call& call);
  void MaxPool(const lf_call& call);
  void AvgPool(const lf_call& call);

  void Plan(lf_plan& plan) const;
  void Run(const lf_call& call);

 private:
  void DescribeImages(const lf_call& call);
  void DescribeConstants(const lf_call& call, lf_layout layout);
  void Pool(const lf_call& call, const Term<arm_compute::PoolingType>& type);

  MemoryManager manager_{nullptr, "nullptr"};
  recorder::Owner owner_;
  Operand input_, weights_, bias_, output_;
  Term<arm_compute::IFunction*> function_;
  bool has_memory_ = false;
};

}  // namespace lanefuzz::acl
