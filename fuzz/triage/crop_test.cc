#include "fuzz/triage/crop.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "testers/operators/common.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

// The input is all ones but for a 7 at `index`, and the case fails while that is there.
std::string Cropped(const std::string& line, int64_t index, int64_t least_elements = 1) {
  const auto size = [](const Case& c) { return c.op->geometry(c.setups[0]).shapes[0].Elements(); };
  Case best = ParseCase(line);
  for (int64_t i = 0; i < size(best); ++i)
    best.op->FindField("input_data")
        ->ElementsOf(best.setups[0])
        .push_back({i, i == index ? 7.0 : 1.0});
  CropData(best, {}, [&](Case c) {
    const Elements& data = c.op->FindField("input_data")->ElementsOf(c.setups[0]);
    if (size(c) < least_elements ||
        std::none_of(data.begin(), data.end(), [](const Element& e) { return e.value == 7; }))
      return false;
    best = std::move(c);
    return true;
  });
  return FormatCase(best);
}

TEST(Crop, ClosesInOnAnElementAnywhere) {
  for (const int64_t index : {0, 1, 777, 1500, 2 * 11 * 13 * 7 - 1}) {
    EXPECT_EQ(Cropped("max_pool batch=2 input=11x13 channels=7", index),
              "max_pool type=f32 input_data=7");
  }
  EXPECT_EQ(Cropped("add shape=5x9x20 shape2=9x20", 555),
            "add type=f32 shape=1x1x1 shape2=1x1 input_data=7");
}

TEST(Crop, StopsAtTheLeastValueOfAField) {
  EXPECT_EQ(Cropped("rope head_size=8", 0), "rope type=f32 input_data=7,1");
}

TEST(Crop, ThinsDataWhoseShapeMustStay) {
  const Case c = ParseCase(Cropped("softmax channels=4000", 3000, 4000));
  EXPECT_EQ(c.setups[0][fields::kChannels], 4000);
  EXPECT_LT(CountSpelled(c), 32);
}

}  // namespace
}  // namespace lanefuzz
