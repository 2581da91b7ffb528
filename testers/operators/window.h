// What the operators on images share: a window that slides over them, and weights for it.
#pragma once

#include "testers/operators/common.h"

namespace lanefuzz::operators {

// Adds the batch, the image's size, strides and clamps, and the terms, traits, mutation and
// symmetry of a window.
Operator OnImages(Operator op);

FieldList WindowFields();
FieldList GroupedFilterFields();  // channels, groups and the window
FieldList WeightFields();         // the bias, and spelled-out weights
FieldList QuantizedWeightFields();

// Requires the window to fit in the padded input, which is grown to that end.
void RequireWindowFits(Settings& s, const Rules& rules);

// 1 if the windows end before the input does, with pixels to spare.
DerivedTerm InputLeftOver();

// Explicit sides for this many rows and columns of padding. The odd one goes after the input.
Sides SplitPadding(int64_t rows, int64_t columns);

// An input and an output of these channels, the latter of this height and width.
Geometry Images(const Settings& s, const Sides& padding, int64_t input_channels, int64_t height,
                int64_t width, int64_t output_channels);

// The same for a window that slides over the input.
Geometry SlideWindow(const Settings& s, int64_t input_channels, int64_t output_channels);

// Puts weights of this shape, and a bias if the set-up has one, between input and output.
Geometry WithWeights(Geometry geometry, const Settings& s, const Shape& weights,
                     int64_t work_per_output);

// The same, with a filter over a group's input channels for each output channel.
Geometry WithFilters(const Geometry& geometry, const Settings& s);

inline constexpr AxisOrder kPlanar = {0, 3, 1, 2};

}  // namespace lanefuzz::operators
