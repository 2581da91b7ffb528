// Holds the descriptor to Arm Compute Library's TensorInfo, whose layout it follows.
#include <arm_compute/core/TensorInfo.h>
#include <gtest/gtest.h>

#include <vector>

#include "testers/case/random.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {
namespace {

using arm_compute::DataType;
using arm_compute::TensorInfo;

constexpr int kShapes = 3000;

struct Pair {
  TensorDescriptor ours;
  TensorInfo theirs;
};

// Unless it is told to keep them, the library drops outer axes of extent 1.
Pair Generate(Random& random, bool keeps_rank) {
  constexpr std::pair<const reference::Format*, DataType> kTypes[] = {
      {&reference::kF32, DataType::F32},
      {&reference::kF16, DataType::F16},
      {&reference::kU8, DataType::QASYMM8},
      {&reference::kS8, DataType::QASYMM8_SIGNED},
      {&reference::kS32, DataType::S32}};
  const auto [element, type] = random.Among(kTypes);
  std::vector<int64_t> extents(random.Below(LF_MAX_RANK + 1));
  arm_compute::TensorShape shape;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    // The library's strides and offsets have 32 bits.
    extents[axis] = random.OneIn(4) ? 1 : 1 + random.Below(axis < 2 ? 70 : 8);
    shape.set(axis, extents[axis], !keeps_rank);
  }
  return {TensorDescriptor(*element, extents), TensorInfo(shape, 1, type)};
}

void ExpectSameLayout(const Pair& pair, Random& random) {
  const auto& [ours, theirs] = pair;
  const lf_sides b = ours.border();
  const arm_compute::PaddingSize p = theirs.padding();
  EXPECT_EQ(std::tuple(b.top, b.right, b.bottom, b.left),
            (std::tuple<int, int, int, int>(p.top, p.right, p.bottom, p.left)));
  EXPECT_EQ(ours.Offset(), static_cast<int64_t>(theirs.offset_first_element_in_bytes()));
  EXPECT_EQ(ours.TotalSize(), static_cast<int64_t>(theirs.total_size()));
  for (int axis = 0; axis < static_cast<int>(theirs.num_dimensions()); ++axis)
    EXPECT_EQ(ours.stride(axis), theirs.strides_in_bytes()[axis]) << "axis " << axis;

  // An element, as a kernel finds it.
  const lf_tensor view = ours.View(nullptr);
  arm_compute::Coordinates position;
  int64_t offset = ours.Offset();
  for (size_t axis = 0; axis < view.rank; ++axis) {
    const uint32_t index = random.Below(view.shape[axis]);
    position.set(view.rank - 1 - axis, static_cast<int>(index));
    offset += static_cast<int64_t>(index * view.stride[axis]);
  }
  EXPECT_EQ(offset, theirs.offset_element_in_bytes(position));
}

void ForEachShape(bool keeps_rank, void (*pad)(Pair&, Random&)) {
  Random random(1);
  for (int i = 0; i < kShapes && !testing::Test::HasFailure(); ++i) {
    Pair pair = Generate(random, keeps_rank);
    pad(pair, random);
    SCOPED_TRACE(testing::Message() << "shape " << i << ", of rank " << pair.ours.rank());
    ExpectSameLayout(pair, random);
  }
}

TEST(TensorInfo, Dense) {
  for (const bool keeps_rank : {false, true}) ForEachShape(keeps_rank, [](Pair&, Random&) {});
}

TEST(TensorInfo, AnyBorder) {
  for (const bool keeps_rank : {false, true}) {
    ForEachShape(keeps_rank, [](Pair& pair, Random& random) {
      if (pair.ours.rank() == 0) return;
      const auto side = [&] { return random.OneIn(3) ? 0 : static_cast<int>(random.Below(40)); };
      const lf_sides b = {side(), side(), side(), side()};
      pair.ours.SetBorder(b);
      pair.theirs.extend_padding(arm_compute::PaddingSize(b.top, b.right, b.bottom, b.left));
    });
  }
}

TEST(TensorInfo, AutomaticBorder) {
  ForEachShape(true, [](Pair& pair, Random&) {
    pair.ours.SetAutoBorder();
    pair.theirs.auto_padding();
  });
}

}  // namespace
}  // namespace lanefuzz
