#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "testers/worker/process.h"

namespace lanefuzz {
namespace {

TEST(DirtyHeap, FillsTheStartOfABlockAndLeavesTheRestOfAHugeOneUntouched) {
  const double before = ShareOfMemoryUsed();
  for (const size_t size : {size_t{64}, size_t{1} << 29}) {
    void* aligned = nullptr;
    ASSERT_EQ(posix_memalign(&aligned, 64, size), 0);
    for (void* volatile block : {std::malloc(size), aligned_alloc(64, size), aligned}) {
      EXPECT_EQ(std::count(static_cast<char*>(block), static_cast<char*>(block) + 64, '\xbe'), 64);
      std::free(block);
    }
  }
  EXPECT_LT(ShareOfMemoryUsed() - before, 1);
}

}  // namespace
}  // namespace lanefuzz
