#include "reference/operators.h"
#include "testers/operators/window.h"

namespace lanefuzz::operators {

using namespace fields;

Operator MaxPool() {
  return OnImages({
      .name = "max_pool",
      .types = {Type::f32, Type::f16, Type::u8, Type::s8},
      .operands = {kInput, kImage},
      .fields = Table({{kChannels.Fuzzed(100, 4200), kLayout.With(Field::kOptIn)}, WindowFields()}),
      .constrain = RequireWindowFits,
      .geometry = [](const Settings& s) { return SlideWindow(s, s[kChannels], s[kChannels]); },
      .reference = reference::MaxPool(),
      .takes_maximum = true,
      .derived = {InputLeftOver()},
  });
}

}  // namespace lanefuzz::operators
