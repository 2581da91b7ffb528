#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {

using namespace fields;

Operator AvgPool() {
  return OnImages({
      .name = "avg_pool",
      .types = {Type::f32, Type::f16, Type::qu8, Type::qs8},
      .operands = {kInput, kImage},
      .fields = Table({{kChannels, kCountPadding, kLayout.With(Field::kOptIn)},
                       WindowFields(),
                       QuantizationFields()}),
      .constrain = RequireWindowFits,
      .geometry = [](const Settings& s) { return SlideWindow(s, s[kChannels], s[kChannels]); },
      .reference = reference::AvgPool(),
      .derived = {InputLeftOver()},
      .traits = {{"padding counted", "count_padding == true"}},
  });
}

}  // namespace lanefuzz::operators
