#include "kernels/drivers/indirection.h"

namespace lanefuzz::drivers {
namespace {

struct WindowAxis {
  Direction direction;
  size_t stride, dilation, padding;

  // The input coordinate under a tap. Where there is none it is past the input, since one before
  // the input wraps around.
  [[gnu::always_inline]] size_t Source(size_t output, size_t tap) const {
    if (direction == Direction::kGather) return output * stride + tap * dilation - padding;
    const size_t origin = output + padding - tap * dilation;
    return origin % stride == 0 ? origin / stride : SIZE_MAX;
  }
};

}  // namespace

Indirection::Indirection(const lf_call& call, size_t channels, uint32_t padding,
                         Direction direction)
    : direction_(direction) {
  const size_t element = ElementBytes(*call.input);
  zero_ = call.host->allocate(call.host, "zero buffer",
                              channels * element + call.contract->input_slack, element);
  if (zero_ != nullptr) CopyStrided(element, channels, &padding, 0, zero_, element);
}

bool Indirection::LacksMemory() const { return zero_ == nullptr || table_.LacksMemory(); }

void Indirection::Update(const lf_call& call, const std::byte* image, size_t row_stride,
                         size_t pixel_stride) {
  const lf_params& p = *call.params;
  const Geometry g = {.height = call.input->shape[kY],
                      .width = call.input->shape[kX],
                      .row_stride = row_stride,
                      .pixel_stride = pixel_stride,
                      .output_height = call.output->shape[kY],
                      .output_width = call.output->shape[kX],
                      .top = p.padding.top,
                      .left = p.padding.left};
  if (g == geometry_) return;
  geometry_ = g;
  base_ = reinterpret_cast<uintptr_t>(image);

  // Without dilation, a window starts with the columns that it shares with the one before.
  const size_t height = p.kernel.height;
  const size_t width = p.kernel.width;
  const bool shares = direction_ == Direction::kGather && p.dilation.width == 1;
  const size_t new_columns = shares ? Min(p.stride.width, width) : width;
  pixel_step_ = new_columns * height;
  row_step_ = (g.output_width - 1) * pixel_step_ + width * height;
  auto* next = static_cast<const void**>(table_.Resize(
      call.host, "pointer table", g.output_height * row_step_ * sizeof(void*), alignof(void*)));
  if (next == nullptr) return;

  const auto axis = [this](size_t stride, size_t dilation, size_t padding) {
    return WindowAxis{direction_, stride, dilation, padding};
  };
  const WindowAxis rows = axis(p.stride.height, p.dilation.height, g.top);
  const WindowAxis columns = axis(p.stride.width, p.dilation.width, g.left);
  const void* const zero = zero_;
  for (size_t oy = 0; oy < g.output_height; ++oy) {
    for (size_t ox = 0; ox < g.output_width; ++ox) {
      for (size_t kx = ox == 0 ? 0 : width - new_columns; kx < width; ++kx) {
        const size_t x = columns.Source(ox, kx);
        for (size_t ky = 0; ky < height; ++ky) {
          const size_t y = rows.Source(oy, ky);
          *next++ = y < g.height && x < g.width ? image + y * row_stride + x * pixel_stride : zero;
        }
      }
    }
  }
}

}  // namespace lanefuzz::drivers
