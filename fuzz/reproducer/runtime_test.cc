// standalone_test.cc builds the runtime as C, and shows it catching each kind of fault.
#undef FAIL  // GoogleTest's, where that is precompiled
enum { GUARD_FIRST = 0, DIRT = 0x7b7b7b7b };
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "fuzz/reproducer/runtime.h"
#pragma GCC diagnostic pop
#undef FAIL

#include <gtest/gtest.h>

#include <utility>

#include "fuzz/reproducer/c_helpers.h"

namespace {

TEST(Runtime, LoadsEachFormat) {
  const uint16_t halves[] = {0xc100, 0x0001, 0x7c00, 0x7fc0};
  EXPECT_EQ(load_f16(&halves[0]), -2.5);
  EXPECT_EQ(load_f16(&halves[1]), 0x1p-24);
  EXPECT_EQ(load_f16(&halves[2]), INFINITY);
  EXPECT_TRUE(isnan(load_f16(&halves[3])));
  EXPECT_EQ(load_bf16(&halves[0]), -8);
  EXPECT_EQ(load_bf16(&halves[1]), 0x1p-133);
  EXPECT_TRUE(isnan(load_bf16(&halves[3])));
  const int32_t word = INT32_MAX;
  EXPECT_EQ(load_s32(&word), INT32_MAX);
  EXPECT_EQ(load_u8(&word), 255);
  EXPECT_EQ(load_s8(&word), -1);
}

TEST(Runtime, StoresBlocksAndLeavesTheGapsBetweenRows) {
  const tensor blocks = {place("blocks", 14, 1, 0, 0x2e2e2e2e), 3, 2, {2, 2}, {8, 3}};
  store(blocks, "abcdefghijkl");
  EXPECT_EQ(std::string_view(static_cast<char*>(blocks.data), 14), "abcdef..ghijkl");
  EXPECT_EQ(element({blocks.data, 3, 2, {2, 0}, {8, 3}}, 0), nullptr) << "an empty tensor";
}

TEST(Runtime, AllocatedMemoryIsDirtyAndWritableUntilItIsRetired) {
  auto* memory = static_cast<uint32_t*>(guarded(8, 4));
  EXPECT_EQ(size_of(memory), 8);
  EXPECT_EQ(std::exchange(memory[1], 0), DIRT);
  check_memory();
  EXPECT_EQ(failures, 0);
  retire(memory);
  memory[1] = 0;
  check_memory();
  EXPECT_EQ(std::exchange(failures, 0), 1);
}

TEST(Runtime, AFileGetsOnlyWhatItUses) {
  const auto definitions =
      lanefuzz::RuntimeDefinitions(lanefuzz::Placement::kEnd, /*is_brief=*/false);
  const auto used = [&](const char* code) { return lanefuzz::UsedDefinitions(definitions, code); };
  EXPECT_EQ(used("load_u8(p); /* retire */ puts(\"guarded\");"),
            "static double load_u8(const void* address) { return *(const uint8_t*)address; }\n\n");
  const std::string text = used("size_of(p);");
  EXPECT_LT(text.find("struct buffer {"), text.find("* find("));
  EXPECT_LT(text.find("* find("), text.find(" size_of("));
  EXPECT_EQ(text.find("DIRT"), std::string::npos);
}

}  // namespace
