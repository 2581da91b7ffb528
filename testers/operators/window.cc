#include "testers/operators/window.h"

#include <algorithm>
#include <utility>

#include "reference/window.h"
#include "testers/case/facts.h"
#include "testers/case/layout.h"
#include "testers/operators/layers.h"
#include "testers/operators/pytorch_order.h"

namespace lanefuzz {

double fields::ResolvePadding(const Field& field, int slot, const Facts& f) {
  return slot == kAutomaticSlot ? field.Get(f.setup, slot)
                                : SideOf(f.geometry.params.padding, slot);
}

// An order that a kernel gets anyway counts as the default. A matrix in hwio is a transposed one.
double fields::ResolveWeightLayout(const Field& field, int, const Facts& f) {
  const bool is_usual = f.geometry.shapes[1].rank == 2 || f.geometry.orders[1] == AxisOrder{};
  return is_usual ? 0 : field.Get(f.setup);
}

double fields::ResolveTransposed(const Field&, int, const Facts& f) {
  return f.geometry.params.transposed_weights ? 1 : 0;
}

namespace operators {
namespace {

using namespace fields;
using reference::MakeShape;
using reference::WindowSpan;

int64_t SpanHigh(const Settings& s) { return WindowSpan(s[kKernel].h, s[kDilation].h); }
int64_t SpanWide(const Settings& s) { return WindowSpan(s[kKernel].w, s[kDilation].w); }

double ReadWindow(const Term&, const Facts& f) {
  return 1.0 * f.setup[kKernel].h * f.setup[kKernel].w;
}

double ReadWindowExceedsInput(const Term&, const Facts& f) {
  return SpanHigh(f.setup) > f.setup[kInputSize].h || SpanWide(f.setup) > f.setup[kInputSize].w;
}

double ReadPaddingCoversWindow(const Term&, const Facts& f) {
  const lf_sides& p = f.geometry.params.padding;
  return SpanHigh(f.setup) <= std::max(p.top, p.bottom) ||
         SpanWide(f.setup) <= std::max(p.left, p.right);
}

double ReadStrideExceedsKernel(const Term&, const Facts& f) {
  return f.setup[kStride].h > f.setup[kKernel].h || f.setup[kStride].w > f.setup[kKernel].w;
}

double ReadInputLeftOver(const Term&, const Facts& f) {
  const Size input = f.setup[kInputSize], stride = f.setup[kStride];
  const lf_sides& p = f.geometry.params.padding;
  return (f.first_output()[1] - 1) * stride.h + SpanHigh(f.setup) < p.top + input.h ||
         (f.first_output()[2] - 1) * stride.w + SpanWide(f.setup) < p.left + input.w;
}

double ReadPaddedHeight(const Term&, const Facts& f) {
  return f.geometry.params.padding.top + f.setup[kInputSize].h + f.geometry.params.padding.bottom;
}

double ReadPaddedWidth(const Term&, const Facts& f) {
  return f.geometry.params.padding.left + f.setup[kInputSize].w + f.geometry.params.padding.right;
}

// To a kernel, a border and a wide stride are the same thing.
double ReadGap(const Term& term, const Facts& f) {
  const TensorDescriptor t = Describe(f.op, f.setup, f.geometry, term.field->operand);
  return t.stride(1) != t.DenseStride(1) || t.border().left + t.border().right > 0;
}

// The shapes that get fast paths. Further steps make them near misses.
void TakeSpecialWindow(Case& c, Random& random) {
  constexpr int32_t kSizes[] = {1, 2, 3, 3, 3, 5, 5, 7};
  const int32_t size = random.Among(kSizes);
  const int32_t stride = 1 + static_cast<int32_t>(random.Below(2));
  const int32_t pad = random.OneIn(4) ? 0 : size / 2;
  for (Settings& s : c.setups) {
    s.Set(kKernel, {size, size});
    s.Set(kStride, {stride, stride});
    s.Set(kDilation, {1, 1});
    s.Set(kPadding, {pad, pad, pad, pad});
  }
}

// Of a matrix, of one filter for each channel, or of filters over several.
AxisOrder OrderOfWeights(const Settings& s, int rank) {
  const WeightLayout layout = s[kWeightLayout];
  if (rank == 2) {
    const bool is_transposed = layout == WeightLayout::kDefault ? s[kTransposedWeights] != 0
                                                                : layout == WeightLayout::kHwio;
    return is_transposed ? AxisOrder{1, 0} : AxisOrder{};
  }
  if (layout == WeightLayout::kOihw) return rank == 3 ? AxisOrder{2, 0, 1} : kPlanar;
  return layout == WeightLayout::kHwio && rank == 4 ? AxisOrder{1, 2, 3, 0} : AxisOrder{};
}

void Transpose(Settings& s) {
  for (const FieldOf<Size>* size : {&kInputSize, &kKernel, &kStride, &kDilation, &kAdjustment})
    s.Set(*size, {s[*size].w, s[*size].h});
  const Sides p = s[kPadding];
  s.Set(kPadding, {p.left, p.bottom, p.right, p.top, p.automatic});
}

}  // namespace

Operator OnImages(Operator op) {
  op.fields = Table({op.fields,
                     {kBatch, kInputSize},
                     {kInputStride, kOutputStride, kInputBatchStride, kOutputBatchStride},
                     ClampFields()});
  op.derived.insert(op.derived.end(),
                    {{"window", ReadWindow, {"kernel"}, 1, true, true},
                     {"window_exceeds_input", ReadWindowExceedsInput, {"kernel"}},
                     {"padding_covers_window", ReadPaddingCoversWindow, {"padding"}},
                     {"stride_exceeds_kernel", ReadStrideExceedsKernel, {"stride"}},
                     {"padded.w", ReadPaddedWidth, {"padding"}, 0, true},
                     {"padded.h", ReadPaddedHeight, {"padding"}, 0, true},
                     {"input.gap", ReadGap, {kInputStride.name}},
                     {"output.gap", ReadGap, {kOutputStride.name}}});
  op.traits.insert(op.traits.end(), {{"several images", "batch >= 2"},
                                     {"input of one pixel", "max(input) == 1"},
                                     {"very long axis", "max(input) >= 257"},
                                     {"groups", "groups >= 2"},
                                     {"reordered weights", "weight_layout != default"},
                                     {"1x1", "kernel == 1x1"},
                                     {"3x3", "kernel == 3x3 and stride == 1x1"},
                                     {"3x3 stride 2", "kernel == 3x3 and stride == 2x2"},
                                     {"5x5", "kernel == 5x5"},
                                     {"window over 25", "window >= 26"},
                                     {"stride", "max(stride) >= 2"},
                                     {"stride > kernel", "stride_exceeds_kernel == 1"},
                                     {"dilation", "max(dilation) >= 2"},
                                     {"padding", "max(padding) >= 1"},
                                     {"same padding", "padding.same == 1"},
                                     {"pad >= kernel", "padding_covers_window == 1"},
                                     {"kernel > input", "window_exceeds_input == 1"},
                                     {"batch gaps", "batch >= 2 and input_batch_stride != dense"}});
  op.symmetries.push_back(Transpose);
  op.take_layer = TakeLayer;
  if (op.FindField(kKernel.name) != nullptr) {
    op.mutations.push_back(TakeSpecialWindow);
    op.plainest.Set(kKernel, {1, 2});  // some libraries reject a window of one element
  }
  if (op.in_pytorch == nullptr) op.in_pytorch = ChannelsFirst;
  op.predates_marker = true;
  return WithChannels(std::move(op));
}

FieldList WindowFields() { return {kKernel, kStride, kDilation, kPadding}; }

FieldList GroupedFilterFields() {
  return Table({{kInputChannels.Fuzzed(18, 4200), kOutputChannels.Fuzzed(34, 4200), kGroups},
                {kKernel.Fuzzed(5, 300)},
                WindowFields()});
}

FieldList WeightFields() { return {kHasBias, kWeightLayout, kWeightData, kBiasData}; }

FieldList QuantizedWeightFields() {
  return Table({WeightFields(), QuantizationFields(), {kWeightZeroPoint, kWeightScale}});
}

void RequireWindowFits(Settings& s, const Rules& rules) {
  const Sides p = s[kPadding];
  if (p.automatic != 0) return;
  Size size = s[kInputSize];
  const auto require = [&](int32_t& input, int64_t padding, int64_t span,
                           std::string_view direction) {
    // The fuzzed size counts from the least that fits, so that outputs stay varied.
    rules.Require(
        input + padding >= span,
        [&] { input = static_cast<int32_t>(span - padding) + (input - 1) % 4; },
        "the window is {} {}, but the padded input only {}: lower `kernel` or `dilation`, or raise "
        "`input` or `padding`",
        span, direction, input + padding);
  };
  require(size.h, p.top + p.bottom, SpanHigh(s), "high");
  require(size.w, p.left + p.right, SpanWide(s), "wide");
  s.Set(kInputSize, size);
}

DerivedTerm InputLeftOver() { return {"input_left_over", ReadInputLeftOver, {"stride"}}; }

Sides SplitPadding(int64_t rows, int64_t columns) {
  const auto h = static_cast<int32_t>(rows), w = static_cast<int32_t>(columns);
  return {.top = h / 2, .right = w - w / 2, .bottom = h - h / 2, .left = w / 2};
}

Geometry Images(const Settings& s, const Sides& padding, int64_t input_channels, int64_t height,
                int64_t width, int64_t output_channels) {
  const auto size = [&](const FieldOf<Size>& field) { return std::bit_cast<lf_size>(s[field]); };
  const AxisOrder order = s[kLayout] == Layout::nchw ? kPlanar : AxisOrder{};
  const Range rows = s[kRowRange];
  return {.shapes = {MakeShape(s[kBatch], s[kInputSize].h, s[kInputSize].w, input_channels),
                     MakeShape(s[kBatch], height, width, output_channels)},
          .orders = {order, order},
          .work_per_output = int64_t{s[kKernel].h} * s[kKernel].w,
          .written = {1, rows},
          .params = {.layout = static_cast<lf_layout>(s[kLayout]),
                     .kernel = size(kKernel),
                     .stride = size(kStride),
                     .dilation = size(kDilation),
                     .padding = {padding.top, padding.right, padding.bottom, padding.left},
                     .same_padding = s[kPadding].automatic != 0,
                     .count_padding = s[kCountPadding] != 0,
                     .groups = s[kGroups],
                     .depth_multiplier = s[kDepthMultiplier],
                     .adjustment = size(kAdjustment),
                     .row_begin = rows.begin,
                     .row_end = rows == Range{} ? static_cast<int32_t>(height) : rows.end}};
}

Geometry SlideWindow(const Settings& s, int64_t input_channels, int64_t output_channels) {
  const Size input = s[kInputSize], stride = s[kStride];
  const Sides p = s[kPadding].automatic == 0
                      ? s[kPadding]
                      : SplitPadding(reference::SamePadding(input.h, SpanHigh(s), stride.h),
                                     reference::SamePadding(input.w, SpanWide(s), stride.w));
  return Images(s, p, input_channels,
                reference::WindowCount(p.top + input.h + p.bottom, SpanHigh(s), stride.h),
                reference::WindowCount(p.left + input.w + p.right, SpanWide(s), stride.w),
                output_channels);
}

Geometry WithWeights(Geometry g, const Settings& s, const Shape& weights, int64_t work_per_output) {
  g.shapes[3] = std::exchange(g.shapes[1], weights);
  g.orders[3] = std::exchange(g.orders[1], OrderOfWeights(s, weights.rank));
  g.params.transposed_weights = g.orders[1] == AxisOrder{1, 0};
  if (s[kHasBias] != 0) g.shapes[2] = MakeShape(g.shapes[3][3]);
  g.work_per_output = work_per_output;
  return g;
}

Geometry WithFilters(const Geometry& geometry, const Settings& s) {
  const Size kernel = s[kKernel];
  return WithWeights(geometry, s,
                     MakeShape(geometry.shapes[1][3], kernel.h, kernel.w, s[kInputChannels]),
                     int64_t{kernel.h} * kernel.w * s[kInputChannels]);
}

}  // namespace operators
}  // namespace lanefuzz
