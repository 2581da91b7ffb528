// The matmul primitive on batches of matrices, and on a float input with 8- or 4-bit weights.
#include <numeric>
#include <string_view>
#include <utility>

#include "kernels/adapters/onednn/operators.h"

#if DNNL_VERSION_MAJOR >= 3
namespace lanefuzz::onednn {
namespace {

// The bias is a row of a matrix.
void MultiplyMatrices(Translation& t, const Buffer& input, const Buffer& weights,
                      const Buffer& output, size_t rank) {
  Buffer bias;
  if (t.call.bias != nullptr) {
    Dims dims(rank, 1), strides(rank, static_cast<dnnl_dim_t>(t.call.bias->shape[0]));
    std::swap(dims.back(), strides.back());
    bias = {t.scope.Strided(dims, DataType(*t.call.bias), strides), t.call.bias->data};
    t.primitive.Bind(LF_NAMED(DNNL_ARG_BIAS), bias);
  }
  t.AppendClamp();
  t.Describe(kMatmul, input.desc, weights.desc, bias.desc, output.desc);
  t.primitive.Bind(LF_NAMED(DNNL_ARG_WEIGHTS), weights);
  t.Execute(input, output);
}

void MultiplyBatches(Translation& t) {
  const size_t rank = t.call.weights->rank;
  // See "zero-volume" in include/oneapi/dnnl/dnnl.hpp.
  if (t.call.weights->shape[rank - 1] == 0) throw Declined{"oneDNN defines no sum of no terms"};
  std::vector<size_t> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[rank - 2], axes[rank - 1]);
  const Buffer input = t.Tensor(*t.call.input), weights = t.View(*t.call.weights, axes);
  MultiplyMatrices(t, input, weights, t.Tensor(*t.call.output), rank);
}

// The library wants the scales of a group's columns side by side.
void SetWeightScales(Translation& t, dnnl_dim_t depth, dnnl_dim_t columns) {
  const lf_tensor* given = lf_operand(&t.call, "weight_scales");
  const bool has_groups = t.call.weights->format == std::string_view("qb4");
  const Type type = given != nullptr ? DataType(*given) : LF_NAMED(dnnl_f32);
  const Dims dims = {has_groups ? static_cast<dnnl_dim_t>(given->shape[1]) : 1, columns};
  Buffer scales = {
      t.scope.Tagged(dims, type, LF_NAMED(dnnl_ba)),
      given != nullptr ? given->data : const_cast<float*>(t.call.weights->channel_scales)};
  if (has_groups)
    scales = t.Convert("scales", scales, t.scope.Tagged(dims, type, LF_NAMED(dnnl_ab)));
  t.primitive.DecompressWeights(scales, type, has_groups ? depth / dims[0] : 0);
}

void MultiplyCompressed(Translation& t) {
  const lf_tensor& given = *t.call.weights;
  const auto columns = static_cast<dnnl_dim_t>(given.shape[0]);
  const auto depth = static_cast<dnnl_dim_t>(given.shape[1]);
  const bool has_nibbles = given.block_elements == 2;
  const Buffer weights = {
      t.scope.Tagged({depth, columns}, has_nibbles ? LF_NAMED(dnnl_u4) : LF_NAMED(dnnl_s8),
                     t.params.transposed_weights ? LF_NAMED(dnnl_ab) : LF_NAMED(dnnl_ba)),
      given.data};
  SetWeightScales(t, depth, columns);
  t.primitive.SetZeroPoint(LF_NAMED(DNNL_ARG_WEIGHTS), has_nibbles ? 8 : 0);
  const Buffer input = t.Matrix(*t.call.input);
  MultiplyMatrices(t, input, weights, t.Matrix(*t.call.output), 2);
}

}  // namespace

void AddProductRows(std::vector<Row>& rows) {
  rows.push_back({.op = "matmul",
                  .compute = MultiplyBatches,
                  .domain = "bias <= true and empty <= 1",
                  .contract = {.tiles = "output.c=8 output.c=24 input.c=8 rows=6"}});
  for (const std::string format : {"qc8", "qc4", "qb4"}) {
    rows.push_back(
        {.op = "fully_connected",
         .compute = MultiplyCompressed,
         .suffix = "compressed",
         .domain = "weight_type == " + format + (format == "qb4" ? " and block >= 2" : ""),
         .format = format});
  }
}

}  // namespace lanefuzz::onednn
#endif
