// One set-up as a function object of the library, which is configured for one shape.
#pragma once

#include <arm_compute/runtime/IFunction.h>

#include "kernels/adapters/acl/operand.h"

namespace lanefuzz::acl {

class Layer {
 public:
  using Configure = void (Layer::*)(const lf_call& call);

  // One of these comes first. Each throws Declined if the library's `validate` rejects the set-up.
  void FullyConnected(const lf_call& call);
  void GemmConv(const lf_call& call);
  void DirectConv(const lf_call& call);
  void DepthwiseConv(const lf_call& call);
  void MaxPool(const lf_call& call);
  void AvgPool(const lf_call& call);
#if LF_ACL_CURRENT
  void Deconv(const lf_call& call);
  // These are in tensor_layers.cc.
  void Add(const lf_call& call);
  void Mul(const lf_call& call);
  void Softmax(const lf_call& call);
  void Matmul(const lf_call& call);
  void Unary(const lf_call& call);
  void Reduce(const lf_call& call);
#endif

  void Plan(lf_plan& plan) const;
  void Run(const lf_call& call);

 private:
  void DescribeImages(const lf_call& call);
  void DescribeRows(const lf_call& call);
  void DescribeConstants(const lf_call& call, lf_layout layout);
  void Pool(const lf_call& call, const Term<arm_compute::PoolingType>& type);

  MemoryManager manager_{nullptr, "nullptr"};
  recorder::Owner owner_;
  Operand input_, input2_, weights_, bias_, output_;
  Term<arm_compute::IFunction*> function_;
  bool has_memory_ = false;
};

}  // namespace lanefuzz::acl
