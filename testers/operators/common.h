// Pieces that the declarations of several operators share.
#pragma once

#include <initializer_list>
#include <vector>

#include "testers/case/fields.h"
#include "testers/case/operator.h"

namespace lanefuzz::operators {

using FieldList = std::vector<Field>;

// Type, clamps, threads, runs, buffers and data, which every operator has, with `groups` added.
// Of two rows for one field the first counts, so an operator can fuzz a shared field its own way.
FieldList Table(std::initializer_list<FieldList> groups);

FieldList ImageFields();          // batch, size and strides
FieldList GroupedFilterFields();  // channels, groups and the window
FieldList WeightFields();         // bias, and spelled-out weights
FieldList QuantizationFields();   // of input and output
FieldList WeightQuantizationFields();

// Requires the window to fit in the padded input, which is grown to that end.
void RequireWindowFits(Setup& s, const Rules& rules);

// Explicit sides for this many rows and columns of padding. The odd one goes after the input.
Sides SplitPadding(int64_t rows, int64_t columns);

// The input, the padding and the output of a window that slides over the input.
Geometry SlideWindow(const Setup& s, int64_t input_channels, int64_t output_channels);

// Gives an operator weights of this shape, and a bias if the set-up has one.
Geometry WithWeights(Geometry geometry, const Setup& s, const Shape& weights,
                     int64_t work_per_output);

// The same, with a filter over a group's input channels for each output channel.
Geometry WithFilters(const Geometry& geometry, const Setup& s);

}  // namespace lanefuzz::operators
