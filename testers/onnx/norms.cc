#include <fmt/format.h>

#include "testers/onnx/translation.h"

namespace lanefuzz::onnx_vectors {
namespace {

// A row is all the axes from `axis` on, and gamma and beta have that shape.
Examples LayerNorm(const Vector& v) {
  const Array rows = v.output.Reshaped({-1, std::ssize(v.inputs[1].values)});
  return {FromLine(fmt::format("norm function=layer shape={} epsilon={} affine=gamma_beta",
                               ShapeText(rows.shape), v.Number("epsilon", 1e-5)),
                   v.inputs, rows)};
}

// A group for each channel.
Examples InstanceNorm(const Vector& v) {
  const Dims& shape = v.output.shape;
  return {
      FromLine(fmt::format("norm function=group shape={} groups={} epsilon={} affine=gamma_beta",
                           ShapeText(shape), shape[1], v.Number("epsilon", 1e-5)),
               v.inputs, v.output)};
}

const Translators kNorms = {{"LayerNormalization", LayerNorm},
                            {"InstanceNormalization", InstanceNorm}};

}  // namespace
}  // namespace lanefuzz::onnx_vectors
