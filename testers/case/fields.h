// The rows that operators build their field tables from. Tags 1 to 127 exist; take a new field's
// from the end, one per slot, and never reuse one.
#pragma once

#include <cstddef>

#include "testers/case/field.h"

namespace lanefuzz::fields {

inline constexpr uint8_t kThenTag = 1;
inline constexpr int32_t kMaxExtent = 1 << 24;
inline constexpr int32_t kMaxWindow = 1 << 14;

inline constexpr std::string_view kTypeNames[] = {"f32", "f16", "qu8", "qs8", "qc8", "u8", "s8"};
inline constexpr std::string_view kFlagNames[] = {"false", "true"};
inline constexpr std::string_view kLayoutNames[] = {"nhwc", "nchw"};
inline constexpr std::string_view kBuffersNames[] = {"fresh", "reused"};
inline constexpr std::string_view kInPlaceNames[] = {"no", "input", "input2"};
inline constexpr std::string_view kDataNames[] = {
    "varied", "exact", "sparse", "positive", "negative", "extremes", "wide", "tiny", "special"};

struct Member {
  std::string_view name;
  size_t offset;
  uint8_t tag;
};
#define LANEFUZZ_MEMBER(member, tag) \
  Member { #member, offsetof(Setup, member), tag }

struct Bounds {
  int32_t min, usual, fuzz_max, limit;
};

constexpr Field Number(Member m, Field::Syntax syntax, int flags, Bounds b, std::string_view help,
                       std::string_view keyword = "") {
  return {m.name,     m.offset, m.tag,   syntax, flags, b.min,  b.usual,
          b.fuzz_max, b.limit,  keyword, {},     {},    kInput, help};
}

// Bytes pick one of `codes`; those past the last choice give the default until they are needed.
constexpr Field Choice(Member m, std::string_view enum_name,
                       std::span<const std::string_view> choices, int32_t codes,
                       std::string_view help, int flags = 0) {
  const int32_t last = static_cast<int32_t>(choices.size()) - 1;
  Field field = Number(m, Field::kChoice, flags, {0, last, codes - 1, last}, help);
  field.choices = choices;
  field.enum_name = enum_name;
  return field;
}

constexpr Field Flag(Member m, std::string_view help) { return Choice(m, "", kFlagNames, 2, help); }

constexpr Field Count(Member m, int32_t usual, int32_t fuzz_max, std::string_view help) {
  return Number(m, Field::kInteger, Field::kWork, {1, usual, fuzz_max, kMaxExtent}, help);
}

// Repair adds the dense stride to a value below it, so the fuzz range is mostly one of gaps.
constexpr Field Stride(Member m, std::string_view help) {
  return Number(m, Field::kInteger, Field::kPerSetup | Field::kWork, {0, 20, 1 << 18, 1 << 28},
                help, "dense");
}

constexpr Field ZeroPoint(Member m) {
  return Number(m, Field::kInteger, Field::kQuantized, {-128, 255, 255, 255},
                "the element that stands for 0; auto is the middle of the type", "auto");
}

constexpr Field Scale(Member m, std::string_view help) {
  return Number(m, Field::kScale, Field::kQuantized, {}, help, "auto");
}

constexpr Field Spelled(Member m, Role role, int flags) {
  Field field = Number(m, Field::kElements, flags, {},
                       "every element in row-major order, or some as index:value", "none");
  field.role = role;
  return field;
}

inline constexpr int kResizable = Field::kPerSetup | Field::kWork;

// clang-format off
inline constexpr Field
    kType = Choice(LANEFUZZ_MEMBER(type, 2), "Type", kTypeNames, 8, "element types"),
    kBatch = Number(LANEFUZZ_MEMBER(batch, 3), Field::kInteger, kResizable, {1, 4, 300, kMaxExtent},
                    "images"),
    kInputSize = Number(LANEFUZZ_MEMBER(input, 4), Field::kSize, kResizable,
                        {1, 20, 4200, kMaxExtent}, "height and width of the input"),
    kChannels = Count(LANEFUZZ_MEMBER(channels, 6), 50, 4200, "input channels"),
    kInputChannels = Count(LANEFUZZ_MEMBER(input_channels, 7), 36, 8400, "per group"),
    kOutputChannels = Count(LANEFUZZ_MEMBER(output_channels, 8), 50, 4200, "per group"),
    kGroups = Count(LANEFUZZ_MEMBER(groups, 9), 4, 70, "independent groups of channels"),
    kDepthMultiplier = Count(LANEFUZZ_MEMBER(depth_multiplier, 10), 4, 70,
                             "output channels per input channel"),
    kKernel = Number(LANEFUZZ_MEMBER(kernel, 11), Field::kSize, Field::kWork,
                     {1, 7, 300, kMaxWindow}, "height and width of the window"),
    kStride = Number(LANEFUZZ_MEMBER(stride, 13), Field::kSize, 0, {1, 4, 40, kMaxWindow},
                     "step of the window"),
    kDilation = Number(LANEFUZZ_MEMBER(dilation, 15), Field::kSize, Field::kWork,
                       {1, 3, 40, kMaxWindow}, "step between the window's taps"),
    kPadding = Number(LANEFUZZ_MEMBER(padding, 17), Field::kSides, Field::kWork,
                      {0, 4, 40, kMaxWindow}, "around the input; same is TensorFlow's rule", "same"),
    kAdjustment = Number(LANEFUZZ_MEMBER(adjustment, 22), Field::kSize, Field::kPerSetup,
                         {0, 3, 40, kMaxWindow}, "extra output rows and columns"),
    kCountPadding = Flag(LANEFUZZ_MEMBER(count_padding, 24), "padding counts in the divisor"),
    kRowRange = Number(LANEFUZZ_MEMBER(row_range, 25), Field::kRange, Field::kPerSetup,
                       {0, 12, 4200, kMaxExtent}, "the output rows to write, end excluded", "all"),
    kHasBias = Flag(LANEFUZZ_MEMBER(bias, 27), "there is a bias"),
    kTransposedWeights = Flag(LANEFUZZ_MEMBER(transposed_weights, 28),
                              "the output channel is innermost in the weights"),
    kInPlace = Choice(LANEFUZZ_MEMBER(in_place, 29), "InPlace", kInPlaceNames, 4,
                      "the input that the output overwrites", Field::kPerSetup),
    kLayout = Choice(LANEFUZZ_MEMBER(layout, 30), "Layout", kLayoutNames, 2, "of input and output"),
    kBorder = Number(LANEFUZZ_MEMBER(border, 31), Field::kSides, kResizable, {0, 3, 40, 1024},
                     "allocated around each plane of input and output", "auto"),
    kInputStride = Stride(LANEFUZZ_MEMBER(input_stride, 36),
                          "elements from one pixel (nhwc) or row (nchw) to the next"),
    kOutputStride = Stride(LANEFUZZ_MEMBER(output_stride, 37), kInputStride.help),
    kInputBatchStride = Stride(LANEFUZZ_MEMBER(input_batch_stride, 38),
                               "elements from one image to the next"),
    kOutputBatchStride = Stride(LANEFUZZ_MEMBER(output_batch_stride, 39), kInputBatchStride.help),
    kInputZeroPoint = ZeroPoint(LANEFUZZ_MEMBER(input_zero_point, 40)),
    kInputScale = Scale(LANEFUZZ_MEMBER(input_scale, 41), "real value of one step"),
    kInput2ZeroPoint = ZeroPoint(LANEFUZZ_MEMBER(input2_zero_point, 42)),
    kInput2Scale = Scale(LANEFUZZ_MEMBER(input2_scale, 43), kInputScale.help),
    kWeightZeroPoint = ZeroPoint(LANEFUZZ_MEMBER(weight_zero_point, 44)),
    kWeightScale = Scale(LANEFUZZ_MEMBER(weight_scale, 45),
                         "real value of one step; for qc8, each channel's is 1/2 to 1 times this"),
    kOutputZeroPoint = ZeroPoint(LANEFUZZ_MEMBER(output_zero_point, 46)),
    // Picked blindly, it clamps or flattens the whole output.
    kOutputScale = Scale(LANEFUZZ_MEMBER(output_scale, 47),
                         "real value of one step; auto keeps the output off its clamps").Rare(),
    kOutputMin = Number(LANEFUZZ_MEMBER(output_min, 48), Field::kClamp, 0, {},
                        "lower clamp, as an output element; auto binds on part of the output", "none"),
    kOutputMax = Number(LANEFUZZ_MEMBER(output_max, 49), Field::kClamp, 0, {},
                        "upper clamp, likewise", "none"),
    kThreads = Number(LANEFUZZ_MEMBER(threads, 50), Field::kInteger, 0, {1, 1, 4, 64},
                      "threads that a library may use"),
    kRuns = Number(LANEFUZZ_MEMBER(runs, 51), Field::kInteger, kResizable, {1, 2, 3, 16},
                   "times that the set-up is run"),
    kBuffers = Choice(LANEFUZZ_MEMBER(buffers, 52), "Buffers", kBuffersNames, 2,
                      "whether a later set-up gets the memory of the one before", Field::kPerSetup),
    kData = Choice(LANEFUZZ_MEMBER(data, 53), "Data", kDataNames, 12, "the kind of generated values"),
    kSeed = Number(LANEFUZZ_MEMBER(seed, 54), Field::kInteger, 0,
                   {0, (1 << 16) - 1, (1 << 16) - 1, INT32_MAX}, "of the generated values"),
    kInputData = Spelled(LANEFUZZ_MEMBER(input_data, 55), kInput, Field::kPerSetup),
    kInput2Data = Spelled(LANEFUZZ_MEMBER(input2_data, 56), kInput2, Field::kPerSetup),
    kWeightData = Spelled(LANEFUZZ_MEMBER(weight_data, 57), kWeights, 0),
    kBiasData = Spelled(LANEFUZZ_MEMBER(bias_data, 58), kBias, 0),
    kShape = Number(LANEFUZZ_MEMBER(shape, 59), Field::kExtents, kResizable,
                    {0, 36, 4200, kMaxExtent}, "of the first input: up to six extents"),
    kShape2 = Number(LANEFUZZ_MEMBER(shape2, 65), Field::kExtents, kResizable,
                     {0, 36, 4200, kMaxExtent}, "of the second input; the two broadcast as in NumPy");
// clang-format on

#undef LANEFUZZ_MEMBER

}  // namespace lanefuzz::fields
