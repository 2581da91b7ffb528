// All that the adapter knows of XNNPACK's versions. The library has no version number.
#pragma once

#include <xnnpack.h>

#include <cstddef>

// From November 2024 on, subgraphs can say most of what operators can, and an operator is reshaped
// before it is set up. Before that, the adapter fits February 2022.
#ifdef XNN_EXTRA_QUANTIZATION_PARAMS
#define LF_XNN_CURRENT 1
#else
#define LF_XNN_CURRENT 0
#endif

// Since then it has lost its 8-bit average. Its subgraphs have gained maxima, minima, and
// convolutions with f16 weights.
#ifdef XNN_FLAG_SLOW_CONSISTENT_ARITHMETIC
#define LF_XNN_AFTER_2024 1
#else
#define LF_XNN_AFTER_2024 0
#endif

namespace lanefuzz::xnnpack {

inline constexpr bool kIsCurrent = LF_XNN_CURRENT != 0;

// Parameters for caches and workspaces come and go, so calls count those that a function has.
template <typename Function>
struct Arity;
template <typename... Parameters>
struct Arity<xnn_status (&)(Parameters...)> {
  static constexpr size_t kValue = sizeof...(Parameters);
};
template <typename Term>
inline constexpr size_t kArity = Arity<decltype(Term::value)>::kValue;

}  // namespace lanefuzz::xnnpack
