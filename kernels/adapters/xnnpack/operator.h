// An operator object of XNNPACK, and the calls that every kind of them makes alike.
#pragma once

#include <tuple>
#include <utility>

#include "kernels/adapters/xnnpack/kernels.h"
#include "kernels/adapters/xnnpack/versions.h"

namespace lanefuzz::xnnpack {

// Arguments that only some functions have.
template <bool kPresent>
auto If(const auto&... arguments) {
  if constexpr (kPresent) {
    return std::tuple(arguments...);
  } else {
    return std::tuple();
  }
}

// Of a tensor that a case may lack.
inline const lf_tensor& OrEmpty(const lf_tensor* tensor) {
  static constexpr lf_tensor kEmpty = {};
  return tensor != nullptr ? *tensor : kEmpty;
}

class Operator {
 public:
  // Gives null for each cache that follows the arguments.
  template <typename Function>
  void Create(const Function& create, const auto&... arguments) {
    auto handle = LF_VARIABLE("op", xnn_operator_t);
    [&]<size_t... kCaches>(std::index_sequence<kCaches...>) {
      Ask(create, arguments..., ((void)kCaches, nullptr)..., AddressOf(handle));
    }(std::make_index_sequence<kArity<Function> - sizeof...(arguments) - 1>());
    owner_.Defer([handle] { Require(LF_NAMED(xnn_delete_operator), handle); });
    handle_ = handle;
  }

  // Gives a variable for each size that follows the arguments. Returns the first, which is that of
  // the workspace if the operator has one.
  template <typename Function>
  size_t Reshape(const Function& reshape, const lf_call& call, const auto&... arguments) {
    return [&]<size_t... kSizes>(std::index_sequence<kSizes...>) {
      recorder::Term<size_t> sizes[] = {((void)kSizes, LF_VARIABLE("size", size_t))..., {}};
      Ask(reshape, handle_, arguments..., AddressOf(sizes[kSizes])...,
          ThreadPool(call.params->threads));
      return sizes[0].value;
    }(std::make_index_sequence<kArity<Function> - sizeof...(arguments) - 2>());
  }

  void SetUpAndRun(const auto& setup, const lf_call& call, const auto&... arguments) {
    Ask(setup, handle_, arguments...);
    Require(LF_NAMED(xnn_run_operator), handle_, ThreadPool(call.params->threads));
  }

 private:
  recorder::Owner owner_;
  recorder::Term<xnn_operator_t> handle_;
};

inline recorder::Term<void*> Workspace(size_t bytes) {
  constexpr size_t kAlignment = 64;
  const auto memory = recorder::Allocate("workspace", bytes, kAlignment);
  if (memory.value == nullptr) throw Declined{"there is no memory for a workspace"};
  return memory;
}

}  // namespace lanefuzz::xnnpack
