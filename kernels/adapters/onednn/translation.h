// One set-up on its way to a oneDNN primitive: the steps that the operators share.
#pragma once

#include <span>

#include "kernels/adapters/onednn/primitive.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::onednn {

Type DataType(const lf_tensor& tensor);

// An image's extents in oneDNN's logical order: batch, channel, y, x.
Dims ImageDims(const lf_tensor& image);

struct Translation {
  Translation(const lf_call& set_up, bool blocked_layout);

  // The host's tensors as they are: with these axes, in oneDNN's order for images, in their own, or
  // with a row a pixel.
  Buffer View(const lf_tensor& tensor, std::span<const size_t> axes);
  Buffer Image(const lf_tensor& tensor);
  Buffer Tensor(const lf_tensor& tensor);
  Buffer Matrix(const lf_tensor& tensor);

  // What the primitive is to work on in place of `image`: the same, or blocks of 8 or 16 channels.
  Desc Working(const lf_tensor& tensor, const Buffer& image);

  // A copy made by the library's reorder: (element - zero_point) * scale, along the first axis if
  // there are several scales.
  Buffer Convert(const char* name, const Buffer& from, const Desc& to,
                 std::span<const float> scales = {}, int32_t zero_point = 0);

  // Post-ops, each left out if it would do nothing. The clamp's bounds are (bound - offset) * unit.
  void AppendLinear(float factor, float offset);
  void AppendClamp(float offset = 0, float unit = 1);

  void Describe(auto describer, const auto&... arguments) {
    primitive.Describe(describer, arguments...);
    NameImplementation();
  }
  void NameImplementation() {
    call.host->set_implementation(call.host, primitive.Implementation());
  }

  // These two reorder a buffer if the primitive wants another layout.
  void BindInput(const Argument& tensor, Named<dnnl_query_t> query, const Buffer& buffer);
  void Execute(const Buffer& source, const Buffer& destination);

  const lf_call& call;
  const lf_params& params;
  const bool blocked;
  Scope scope;
  Primitive primitive;
};

}  // namespace lanefuzz::onednn
