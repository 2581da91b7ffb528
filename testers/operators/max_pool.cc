#include "reference/max_pool.h"

#include "testers/operators/common.h"

namespace lanefuzz::operators {

Operator MaxPool() {
  using namespace fields;
  return {
      .name = "max_pool",
      .types = {Type::f32, Type::f16, Type::u8, Type::s8},
      .fields =
          Table({ImageFields(),
                 {kChannels.Fuzzed(100, 4200), kKernel, kStride, kDilation, kPadding, kLayout}}),
      .constrain = RequireWindowFits,
      .geometry = [](const Setup& s) { return SlideWindow(s, s.channels, s.channels); },
      .reference = &reference::kMaxPool,
      .takes_maximum = true,
  };
}

}  // namespace lanefuzz::operators
