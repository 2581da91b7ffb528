#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "fuzz/campaign/files.h"
#include "testers/case/bad_input.h"
#include "testers/case/random.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/fault.h"
#include "tools/benchmarks/mutation.h"

namespace lanefuzz::bench {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

TEST(Mutations, ChangeOneThingAtATime) {
  EXPECT_THAT(Mutations("x<y>(a < 0xFF) + 0.5F;  // 1 + 2"),
              UnorderedElementsAre(
                  "x<y>(a <= 0xFF) + 0.5F;  // 1 + 2", "x<y>(a < 0x100) + 0.5F;  // 1 + 2",
                  "x<y>(a < 0xFF) - 0.5F;  // 1 + 2", "x<y>(a < 0xFF) + 0.50390625F;  // 1 + 2"));
  EXPECT_THAT(Mutations("_mm_min_epi8(a, b)"),
              UnorderedElementsAre("_mm_max_epi8(a, b)", "_mm_min_epu8(a, b)"));
  EXPECT_THAT(Mutations("uint32_t* x86;"), IsEmpty());
}

TEST(Mutations, AllDifferFromTheLineAndFromEachOther) {
  constexpr const char* kPieces[] = {" + ", " <= ",    "Min(", "_epi32(", "7",
                                     "0x",  "1.5e-3F", "n",    " "};
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string line;
    while (!random.OneIn(8)) line += random.Among(kPieces);
    std::set<std::string> seen = {line};
    for (const std::string& mutation : Mutations(line))
      ASSERT_TRUE(seen.insert(mutation).second) << line << " gives " << mutation;
  }
}

TEST(Faults, ApplyOnlyToTextThatIsThereOnce) {
  const TemporaryFolder checkout;
  std::filesystem::current_path(checkout.path());
  std::filesystem::create_directory("kernels");
  WriteFile("kernels/a.h", "x = 1; y = 1;");
  const auto parse = [](const std::string& old) {
    return ParseFaults("kind k\r\n\r\nfault f add a.h b.cc\r\n-  " + old + "\r\n+ y = 2 \r\n");
  };
  const Fault fault = parse("y = 1").at(0);
  EXPECT_EQ(fault.unit, "kernels/b.cc");
  EXPECT_EQ(fault.edits, (Edits{{"kernels/a.h", "x = 1; y = 2;"}}));
  for (const std::string old : {"z", "= 1"})
    EXPECT_THAT([&] { parse(old); }, ThrowsMessage<BadInput>(HasSubstr("exactly once")));
}

}  // namespace
}  // namespace lanefuzz::bench
