// The operands and fields that several operators share.
#pragma once

#include <initializer_list>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

namespace fields {

inline constexpr int32_t kMaxWindow = 1 << 14;
inline constexpr std::string_view kLayoutNames[] = {"nhwc", "nchw"};
enum class WeightLayout : int32_t { kDefault, kOihw, kHwio };
inline constexpr std::string_view kWeightLayoutNames[] = {"default", "oihw", "hwio"};
inline constexpr std::string_view kInPlaceNames[] = {"no", "input", "input2"};

double ResolvePadding(const Field& field, int slot, const Facts& facts);
double ResolveWeightLayout(const Field& field, int slot, const Facts& facts);
double ResolveTransposed(const Field& field, int slot, const Facts& facts);

// clang-format off
inline constexpr FieldOf<int32_t>
    kBatch = Count({"batch", 3}, 4, 300, "images", Field::kPerSetup),
    kChannels = Count({"channels", 6}, 50, 4200, "input channels"),
    kInputChannels = Count({"input_channels", 7}, 36, 8400, "per group"),
    kOutputChannels = Count({"output_channels", 8}, 50, 4200, "per group"),
    kGroups = Count({"groups", 9}, 4, 70, "independent groups of channels"),
    kDepthMultiplier = Count({"depth_multiplier", 10}, 4, 70, "output channels per input channel"),
    kCountPadding = Flag({"count_padding", 24}, "padding counts in the divisor"),
    kHasBias = Flag({"bias", 27}, "there is a bias", true),
    kTransposedWeights = Resolved(Flag({"transposed_weights", 28},
                                       "the output channel is innermost in the weights"),
                                  ResolveTransposed),
    kInputStride = StrideOf("input", {"input_stride", 36},
                            "elements from one pixel (nhwc) or row (nchw) to the next"),
    kOutputStride = StrideOf("output", {"output_stride", 37}, kInputStride.help),
    kInputBatchStride = StrideOf("input", {"input_batch_stride", 38},
                                 "elements from one image to the next", Field::kBatchStride),
    kOutputBatchStride = StrideOf("output", {"output_batch_stride", 39}, kInputBatchStride.help,
                                  Field::kBatchStride),
    kInputZeroPoint = ZeroPointOf("input", {"input_zero_point", 40}),
    kInput2ZeroPoint = ZeroPointOf("input2", {"input2_zero_point", 42}),
    kWeightZeroPoint = ZeroPointOf("weights", {"weight_zero_point", 44}),
    kOutputZeroPoint = ZeroPointOf("output", {"output_zero_point", 46}),
    kInputType = FormatOf("input", {"input_type", 71}),
    kWeightType = FormatOf("weights", {"weight_type", 72}),
    kOutputType = FormatOf("output", {"output_type", 73});
inline constexpr FieldOf<float>
    kInputScale = ScaleOf("input", {"input_scale", 41}),
    kInput2Scale = ScaleOf("input2", {"input2_scale", 43}),
    kWeightScale = ScaleOf("weights", {"weight_scale", 45},
                           "real value of one step; for qc8, each channel's is 1/2 to 1 times this"),
    // Picked blindly, it clamps or flattens the whole output.
    kOutputScale = ScaleOf("output", {"output_scale", 47},
                           "real value of one step; auto keeps the output off its clamps")
                       .With(Field::kRare);
inline constexpr FieldOf<Size>
    kInputSize = Stepped(Number({"input", 4}, Field::kSize, kResizable, {1, 20, 4200, kMaxExtent},
                                "height and width of the input"), "stride"),
    kKernel = Number({"kernel", 11}, Field::kSize, Field::kWork, {1, 7, 300, kMaxWindow},
                     "height and width of the window"),
    kStride = Number({"stride", 13}, Field::kSize, 0, {1, 4, 40, kMaxWindow}, "step of the window"),
    kDilation = Number({"dilation", 15}, Field::kSize, Field::kWork, {1, 3, 40, kMaxWindow},
                       "step between the window's taps"),
    kAdjustment = Number({"adjustment", 22}, Field::kSize, Field::kPerSetup, {0, 3, 40, kMaxWindow},
                         "extra output rows and columns");
inline constexpr FieldOf<Sides> kPadding = Resolved(
    Number({"padding", 17}, Field::kSides, Field::kWork, {0, 4, 40, kMaxWindow},
           "around the input; same is TensorFlow's rule", "same"), ResolvePadding);
inline constexpr FieldOf<Range> kRowRange =
    Number({"row_range", 25}, Field::kRange, Field::kPerSetup, {0, 12, 4200, kMaxExtent},
           "the output rows to write, end excluded", "all");
inline constexpr FieldOf<InPlace> kInPlace =
    Choice({"in_place", 29}, kInPlaceNames, "the input that the output overwrites",
           Field::kPerSetup, 4);
// The same for an operator with one input.
inline constexpr FieldOf<InPlace> kOverwrite =
    Choice({"in_place", 114, 29}, std::span(kInPlaceNames).first(2), kInPlace.help, Field::kPerSetup, 3);
inline constexpr FieldOf<Layout> kLayout = Choice({"layout", 30}, kLayoutNames, "of input and output");
inline constexpr FieldOf<WeightLayout> kWeightLayout = Resolved(
    Choice({"weight_layout", 85, 28}, kWeightLayoutNames,
           "the order of the weights in memory: oihw is PyTorch's, hwio TensorFlow's", Field::kOptIn),
    ResolveWeightLayout);
inline constexpr FieldOf<Extents>
    kShape = Number({"shape", 59, 5}, Field::kExtents, kResizable, {0, 36, 4200, kMaxExtent, 1},
                    "of the first input: up to six extents"),
    kShape2 = Number({"shape2", 65, 5}, Field::kExtents, kResizable, {0, 36, 4200, kMaxExtent, 1},
                     "of the second input; the two broadcast as in NumPy");
inline constexpr Field
    kInputData = DataOf("input", {"input_data", 55}),
    kInput2Data = DataOf("input2", {"input2_data", 56}),
    kWeightData = DataOf("weights", {"weight_data", 57}),
    kBiasData = DataOf("bias", {"bias_data", 58});
// clang-format on

}  // namespace fields

namespace operators {

// clang-format off
inline constexpr Operand
    kInput{.name = "input", .stream = 0},
    kInput2{.name = "input2", .stream = 1},
    kWeights{.name = "weights", .use = Operand::kConstant, .preset = &Preset::weights,
             .is_factor = true, .stream = 2},
    kBias{.name = "bias", .use = Operand::kConstant, .preset = &Preset::sums, .stream = 3},
    kOutput{.name = "output", .use = Operand::kOutput, .stream = 4},
    kImage{.name = "output", .use = Operand::kOutput, .axes = "nyxc", .stream = 4};
// clang-format on

using FieldList = std::vector<Field>;

FieldList Table(std::initializer_list<FieldList> groups);

FieldList ClampFields();
FieldList QuantizationFields();  // of input and output

// Adds the terms and traits of any operator whose first input and output have channels last.
Operator WithChannels(Operator op);

// An output in place lies as its input does, so it has no strides of its own.
void ConstrainOverwrite(Settings& s, const Rules& rules);

// 1 for an axis that the shape lacks.
double ExtentFromEnd(const Shape& shape, int from_end);

}  // namespace operators
}  // namespace lanefuzz
