// A set-up as generated tests spell it, with designated initializers. Members keep their names,
// their order and their defaults. A case with any other field is spelled as its line.
#pragma once

#include "testers/case/values.h"

namespace lanefuzz {

struct Setup {
  Type type = Type::f32;
  int32_t batch = 1;
  Size input{1, 1};
  Extents shape{1};
  Extents shape2{1};
  int32_t channels = 1;
  int32_t input_channels = 1;
  int32_t output_channels = 1;
  int32_t groups = 1;
  int32_t depth_multiplier = 1;
  Size kernel{1, 1};
  Size stride{1, 1};
  Size dilation{1, 1};
  Sides padding;
  Size adjustment;
  int32_t count_padding = false;
  Range row_range;
  int32_t bias = true;
  int32_t transposed_weights = false;
  InPlace in_place = InPlace::no;
  Layout layout = Layout::nhwc;
  Sides border;
  int32_t input_stride = 0;  // 0: dense
  int32_t output_stride = 0;
  int32_t input_batch_stride = 0;
  int32_t output_batch_stride = 0;
  int32_t input_zero_point = kAutoZeroPoint;
  float input_scale = 0;  // 0: chosen from the seed and the data
  int32_t input2_zero_point = kAutoZeroPoint;
  float input2_scale = 0;
  int32_t weight_zero_point = kAutoZeroPoint;
  float weight_scale = 0;
  int32_t output_zero_point = kAutoZeroPoint;
  float output_scale = 0;
  float output_min = -kInf;
  float output_max = kInf;
  int32_t threads = 1;
  int32_t runs = 1;
  Buffers buffers = Buffers::fresh;
  Data data = Data::varied;
  int32_t seed = 0;
  Elements input_data;
  Elements input2_data;
  Elements weight_data;
  Elements bias_data;

  bool operator==(const Setup&) const = default;
};

}  // namespace lanefuzz
