#include "kernels/drivers/driver.h"

#include <cmath>
#include <cstdint>
#include <cstring>

namespace lanefuzz::drivers {
namespace {

template <size_t kBytes>
void Copy(size_t count, const std::byte* from, size_t from_stride, std::byte* to,
          size_t to_stride) {
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_stride, from + i * from_stride, kBytes);
  }
}

size_t OutputExtent(Direction direction, size_t input, size_t padding, size_t kernel,
                    size_t dilation, size_t stride) {
  const size_t span = (kernel - 1) * dilation + 1;
  return direction == Direction::kGather ? (input + padding - span) / stride + 1
                                         : (input - 1) * stride + span - padding;
}

}  // namespace

lf_numerics Numerics(const lf_call& call) {
  lf_numerics numerics = {.output_min = call.params->output_min,
                          .output_max = call.params->output_max,
                          .input_scale = 1,
                          .weight_scale = 1,
                          .output_scale = 1};
  const lf_type type = call.params->type;
  if (type != LF_TYPE_QU8 && type != LF_TYPE_QS8 && type != LF_TYPE_QC8) return numerics;

  numerics.input_zero_point = call.input->zero_point;
  numerics.output_zero_point = call.output->zero_point;
  numerics.input_scale = call.input->scale;
  numerics.output_scale = call.output->scale;
  if (const lf_tensor* weights = call.weights != nullptr ? call.weights : call.input2) {
    numerics.weight_zero_point = weights->zero_point;
    numerics.weight_scale = weights->scale;
  }

  const double multiplier = double{call.input->scale} * numerics.weight_scale / call.output->scale;
  const int64_t q31 = std::llround(std::frexp(multiplier, &numerics.exponent) * 0x1p31);
  const int carry = static_cast<int>(q31 >> 31);  // the fraction may round up to 1
  numerics.q31_multiplier = static_cast<int32_t>(q31 >> carry);
  numerics.exponent += carry;
  return numerics;
}

void PlanWindowOutput(const lf_call& call, size_t channels, lf_plan& plan, Direction direction) {
  const lf_params& p = *call.params;
  const size_t* input = call.input->shape;
  plan.output_rank = 4;
  plan.output_shape[kBatch] = input[kBatch];
  plan.output_shape[kY] =
      p.adjustment.height + OutputExtent(direction, input[kY], p.padding.top + p.padding.bottom,
                                         p.kernel.height, p.dilation.height, p.stride.height);
  plan.output_shape[kX] =
      p.adjustment.width + OutputExtent(direction, input[kX], p.padding.left + p.padding.right,
                                        p.kernel.width, p.dilation.width, p.stride.width);
  plan.output_shape[kChannel] = channels;
}

void CopyStrided(size_t element_bytes, size_t count, const void* from, size_t from_stride, void* to,
                 size_t to_stride) {
  const auto copy = element_bytes == 1 ? Copy<1> : element_bytes == 2 ? Copy<2> : Copy<4>;
  copy(count, static_cast<const std::byte*>(from), from_stride, static_cast<std::byte*>(to),
       to_stride);
}

void* Buffer::Resize(const lf_host* host, const char* name, size_t bytes, size_t alignment) {
  if (bytes != bytes_) {
    if (data_ != nullptr) host->release(host, data_);
    data_ = host->allocate(host, name, bytes, alignment);
    bytes_ = bytes;
  }
  return data_;
}

}  // namespace lanefuzz::drivers
