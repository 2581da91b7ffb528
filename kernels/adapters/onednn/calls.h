// oneDNN's calls and handles as terms, alike for versions 2 and 3.
#pragma once

#include <oneapi/dnnl/dnnl.h>

#include <string>
#include <vector>

#include "kernels/adapters/recorder/recorder.h"

namespace lanefuzz::onednn {

using recorder::Named;
using recorder::Term;

inline constexpr bool kVersion3 = DNNL_VERSION_MAJOR >= 3;

using Algorithm = Named<dnnl_alg_kind_t>;
using Argument = Term<int>;  // DNNL_ARG_SRC and its like
using Desc = Term<decltype(dnnl_primitive_desc_query_md(nullptr, {}, 0))>;
using Dims = std::vector<dnnl_dim_t>;
using Tag = Named<dnnl_format_tag_t>;
using Type = Named<dnnl_data_type_t>;

// The parameters are declared as whole dnnl_dims_t, so GCC warns of a shorter array.
inline auto DimsArray(const Dims& dims) {
  auto array = LF_ARRAY(dnnl_dim_t, dims);
  if (recorder::Recording()) array.text.replace(0, array.text.find('{'), "(dnnl_dims_t)");
  return array;
}

// Thrown from any depth of a translation, and caught before it reaches the C ABI.
struct Declined {
  const char* reason;
};

inline void RequireSuccess(const char* function, dnnl_status_t status) {
  if (status != dnnl_success)
    recorder::Abort(function, "failed with status " + std::to_string(status));
}

void Require(const auto& function, const auto&... arguments) {
  RequireSuccess(function.text, Call(function, arguments...));
}

// For the calls that describe a problem, which the library may turn down.
void Ask(const auto& function, const auto&... arguments) {
  const dnnl_status_t status = Call(function, arguments...);
  if (status == dnnl_unimplemented) throw Declined{"dnnl_unimplemented"};
  if (status == dnnl_invalid_arguments) throw Declined{"dnnl_invalid_arguments"};
  RequireSuccess(function.text, status);
}

// Asks `function` for a dnnl_STEM_t, which `owner` will destroy.
#define CREATE(owner, stem, function, ...)                                                 \
  CreateOwned(owner, LF_VARIABLE(#stem, dnnl_##stem##_t), LF_NAMED(dnnl_##stem##_destroy), \
              function __VA_OPT__(, ) __VA_ARGS__)

auto CreateOwned(recorder::Owner& owner, auto handle, auto destroy, auto create,
                 const auto&... arguments) {
  Ask(create, AddressOf(handle), arguments...);
  owner.Defer([=] { Require(destroy, handle); });
  return handle;
}

// Version 2 fills in an `Operation`, and creates a primitive descriptor from that. Version 3 does
// both.
template <typename Operation, typename Function>
struct Describer {
  Named<Function&> function;
  const char* operation_type;
};

#define DESCRIBER_OF(function, operation) \
  Describer<operation, decltype(function)> { LF_NAMED(function), #operation }
#if DNNL_VERSION_MAJOR >= 3
#define DESCRIBER(stem, stem_in_2, struct_in_2) \
  DESCRIBER_OF(dnnl_##stem##_primitive_desc_create, void)
#else
#define DESCRIBER(stem, stem_in_2, struct_in_2) \
  DESCRIBER_OF(dnnl_##stem_in_2##_desc_init, dnnl_##struct_in_2##_desc_t)
#endif

constexpr auto kConv = DESCRIBER(convolution_forward, dilated_convolution_forward, convolution);
constexpr auto kDeconv =
    DESCRIBER(deconvolution_forward, dilated_deconvolution_forward, deconvolution);
constexpr auto kInnerProduct =
    DESCRIBER(inner_product_forward, inner_product_forward, inner_product);
constexpr auto kMatmul = DESCRIBER(matmul, matmul, matmul);
constexpr auto kPooling = DESCRIBER(pooling_forward, pooling_v2_forward, pooling_v2);
constexpr auto kBinary = DESCRIBER(binary, binary, binary);
constexpr auto kSoftmax = DESCRIBER(softmax_forward, softmax_v2_forward, softmax_v2);
#if DNNL_VERSION_MAJOR >= 3
constexpr auto kEltwise = DESCRIBER(eltwise_forward, , );
constexpr auto kReduction = DESCRIBER(reduction, , );
constexpr auto kLayerNorm = DESCRIBER(layer_normalization_forward, , );
constexpr auto kGroupNorm = DESCRIBER(group_normalization_forward, , );
#endif

}  // namespace lanefuzz::onednn
