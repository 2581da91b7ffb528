#include "reference/avg_pool.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {

Operator AvgPool() {
  using namespace fields;
  return {
      .name = "avg_pool",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .fields = Table({{kChannels, kKernel, kStride, kDilation, kPadding, kCountPadding, kLayout},
                       ImageFields(),
                       QuantizationFields()}),
      .constrain = RequireWindowFits,
      .geometry = [](const Setup& s) { return SlideWindow(s, s.channels, s.channels); },
      .reference = &reference::kAvgPool,
  };
}

}  // namespace lanefuzz::operators
