#include "kernels/drivers/weights.h"

#include "kernels/drivers/driver.h"

namespace lanefuzz::drivers {
namespace {

// The whole of `weights` as a filter. The rank tells the operators' orders of axes apart.
lf_filter WholeFilter(const lf_tensor& weights) {
  const size_t* shape = weights.shape;
  const size_t* stride = weights.stride;
  if (weights.rank == 2) {
    return {.channels = shape[0],
            .taps = 1,
            .depth = shape[1],
            .height = 1,
            .channel_stride = stride[0],
            .depth_stride = stride[1]};
  }
  if (weights.rank == 3) {
    return {.channels = shape[2],
            .taps = shape[0] * shape[1],
            .depth = 1,
            .height = shape[0],
            .channel_stride = stride[2],
            .row_stride = stride[0],
            .column_stride = stride[1]};
  }
  return {.channels = shape[0],
          .taps = shape[1] * shape[2],
          .depth = shape[3],
          .height = shape[1],
          .channel_stride = stride[0],
          .row_stride = stride[1],
          .column_stride = stride[2],
          .depth_stride = stride[3]};
}

}  // namespace

PackedWeights::PackedWeights(const lf_call& call, const lf_numerics& numerics,
                             const lf_packing& packing, size_t tile, size_t groups) {
  const lf_tensor& weights = *call.weights;
  lf_filter filter = WholeFilter(weights);
  const size_t group_channels = filter.channels / groups;
  tile_bytes_ = packing.tile_bytes(filter.taps, filter.depth);
  data_ = static_cast<std::byte*>(call.host->allocate(
      call.host, "packed weights",
      groups * DivideUp(group_channels, tile) * tile_bytes_ + call.contract->weight_slack,
      packing.alignment != 0 ? packing.alignment : 4));
  if (data_ == nullptr) return;

  std::byte* packed = data_;
  for (size_t group = 0; group < groups; ++group) {
    for (size_t c = 0; c < group_channels; c += tile) {
      const size_t channel = group * group_channels + c;
      filter.channels = Min(tile, group_channels - c);
      filter.weights = Data(weights) + channel * filter.channel_stride;
      if (call.bias != nullptr) filter.bias = Data(*call.bias) + channel * call.bias->stride[0];
      if (call.params->type == LF_TYPE_QC8) {
        filter.channel_scales = weights.channel_scales + channel;
      }
      packing.pack_tile(&filter, &numerics, packed);
      packed += tile_bytes_;
    }
  }
}

}  // namespace lanefuzz::drivers
