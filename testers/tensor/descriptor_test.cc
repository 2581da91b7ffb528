#include "testers/tensor/descriptor.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "testers/tensor/copy.h"

namespace lanefuzz {
namespace {

using Numbers = std::vector<int64_t>;

// Arm Compute Library's figures for u8 tensors of extent 10.
TEST(Descriptor, AutomaticBorder) {
  const struct {
    Numbers border, strides;
    int64_t offset, size;
  } rows[] = {{{0, 0, 0, 0}, {}, 0, 0},
              {{0, 36, 0, 4}, {1, 50}, 4, 50},
              {{4, 36, 4, 4}, {1, 50}, 204, 900},
              {{4, 36, 4, 4}, {1, 50, 900}, 204, 9000},
              {{4, 36, 4, 4}, {1, 50, 900, 9000}, 204, 90000},
              {{4, 36, 4, 4}, {1, 50, 900, 9000, 90000}, 204, 900000},
              {{4, 36, 4, 4}, {1, 50, 900, 9000, 90000, 900000}, 204, 9000000}};
  for (int rank = 0; rank <= LF_MAX_RANK; ++rank) {
    SCOPED_TRACE(rank);
    const auto tensor = TensorDescriptor(reference::kU8, Numbers(rank, 10)).SetAutoBorder();
    const lf_sides b = tensor.border();
    Numbers strides;
    while (strides.size() < rows[rank].strides.size())
      strides.push_back(tensor.stride(strides.size()));
    EXPECT_EQ((Numbers{b.top, b.right, b.bottom, b.left}), rows[rank].border);
    EXPECT_EQ(strides, rows[rank].strides);
    EXPECT_EQ(tensor.Offset(), rows[rank].offset);
    EXPECT_EQ(tensor.TotalSize(), rows[rank].size);
  }
}

TEST(Descriptor, CopyIsIndependent) {
  auto source = TensorDescriptor(reference::kS8, Numbers{3, 2});
  const TensorDescriptor copy = source;
  EXPECT_TRUE(copy == source);
  source.SetAutoBorder();
  EXPECT_EQ(copy.TotalSize(), 6);
}

TEST(Descriptor, OuterAxesFollowAStrideAndTheLastGapIsLeftOut) {
  auto tensor = TensorDescriptor(reference::kF32, Numbers{3, 2, 2}).SetStride(1, 20);
  EXPECT_EQ(tensor.stride(2), 40);
  EXPECT_EQ(tensor.TotalSize(), 40 + 20 + 12);
  EXPECT_EQ(tensor.SetStride(1, 0).TotalSize(), 48);
}

TEST(Copy, ScatterFollowsTheLogicalOrder) {
  const auto tensor = TensorDescriptor(reference::kU8, Numbers{2, 3})
                          .SetLogicalOrder({0, 1})
                          .SetBorder({0, 0, 0, 1});
  const uint8_t dense[] = {1, 2, 3, 4, 5, 6};
  std::vector<uint8_t> buffer(tensor.TotalSize());
  Scatter(std::as_bytes(std::span(dense)).data(),
          tensor.View(reinterpret_cast<std::byte*>(buffer.data())));
  EXPECT_EQ(buffer, (std::vector<uint8_t>{0, 1, 4, 0, 2, 5, 0, 3, 6}));
}

TEST(Copy, GatherUndoesScatterWhichSparesTheGaps) {
  for (const reference::Format* element : {&reference::kU8, &reference::kF16, &reference::kF32}) {
    for (int variant = 0; variant < 16; ++variant) {
      TensorDescriptor tensor(*element, Numbers{3, 1 + variant % 2, 2, 4});
      if ((variant & 2) != 0) tensor.SetBorder({1, 2, 3, 4});
      if ((variant & 4) != 0) tensor.SetStride(3, 1000);
      if ((variant & 8) != 0) tensor.SetLogicalOrder({3, 1, 0, 2});
      std::vector<std::byte> dense(24 * tensor.extent(1) * element->bytes), back(dense.size());
      for (size_t i = 0; i < dense.size(); ++i) dense[i] = static_cast<std::byte>(i + 1);
      std::vector<std::byte> buffer(tensor.TotalSize());
      Scatter(dense.data(), tensor.View(buffer.data()));
      Gather(tensor.View(buffer.data()), back.data());
      EXPECT_TRUE(back == dense) << variant;
      EXPECT_EQ(std::count(buffer.begin(), buffer.end(), std::byte{}),
                std::ssize(buffer) - std::ssize(dense));
    }
  }
}

}  // namespace
}  // namespace lanefuzz
