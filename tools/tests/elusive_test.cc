// Faults that show only in large cases, at an odd alignment, or in a register.

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {

class ElusiveTest : public ProgramTest {
 protected:
  std::vector<Finding> Search(const std::string& kernel, const std::string& runs) const {
    const Result result =
        Run({"fuzz", "--plugin", Built("tools/tests/elusive.so"), "--kernel", kernel, "--runs",
             runs, "--seed", "1", "--jobs", "1", "--out", kernel});
    const Report report = ReadReport(kernel);
    EXPECT_TRUE(Exits(report.findings.empty() ? 0 : 1, result));
    return report.findings;
  }
};

TEST_F(ElusiveTest, AnAlignedLoadIsAFindingThatNamesTheAlignment) {
  const std::vector<Finding> findings = Search("aligned", "1000");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(FormatCase(findings[0].example.c),
            "fully_connected type=f32 input_channels=4 bias=false input_alignment=4");
  EXPECT_TRUE(Contains(FormatPredicate(findings[0].scope.predicates[0]), "input_alignment <= "));
}

TEST_F(ElusiveTest, LargeCasesShowALostBlockAndANarrowIndex) {
  EXPECT_EQ(Search("right", "10000").size(), 0U);
  EXPECT_EQ(Search("blocked", "10000").size(), 1U);
  EXPECT_EQ(Search("index16", "10000").size(), 1U);
}

#ifdef __x86_64__
TEST_F(ElusiveTest, ARegisterThatIsNotRestoredIsOneFinding) {
  const std::vector<Finding> findings = Search("clobber", "100");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].example.verdict.summary, "did not restore r15 in run");
}
#endif

}  // namespace
}  // namespace lanefuzz
