// Campaigns that take turns with and without sanitizers.

#include <csignal>

#include "fuzz/campaign/files.h"
#include "testers/text/case_line.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {

class UnsanitizedTest : public ProgramTest {
 protected:
  static Strings Fuzz(const std::string& glob, const std::string& twin = "tools/tests/faulty.so") {
    return Strings{"fuzz",      "--time=1h",     "--jobs=1", "--seed=1",
                   "--out=out", "--unsanitized", Built(twin)} +
           Faulty(glob);
  }

  Report RunUntil(const Strings& arguments, const std::function<bool(const Report&)>& is_done) {
    const auto process = Start(arguments);
    EXPECT_TRUE(Eventually([&] { return is_done(ReadReport()); }));
    process->Signal(SIGTERM);
    Finish(*process);
    return ReadReport();
  }
};

class UnsanitizedKindTest : public UnsanitizedTest,
                            public testing::WithParamInterface<std::pair<std::string, Kind>> {};

TEST_P(UnsanitizedKindTest, IsFoundShrunkAndExplained) {
  const auto& [kernel, kind] = GetParam();
  const Report report = RunUntil(Fuzz(kernel), [](const Report& r) { return !r.findings.empty(); });
  ASSERT_EQ(report.findings.size(), 1);
  const Finding& finding = report.findings[0];
  EXPECT_EQ(finding.example.verdict.kind, kind);
  EXPECT_TRUE(finding.scope.HasCase(ParseCase("max_pool channels=5")));
  EXPECT_FALSE(finding.scope.HasCase(ParseCase("max_pool channels=4")));
  EXPECT_GT(report.triage_seconds, 0);
}

// Only a sanitized turn can see the last.
INSTANTIATE_TEST_SUITE_P(Kinds, UnsanitizedKindTest,
                         testing::Values(std::pair("mismatch", Kind::kMismatch),
                                         std::pair("write", Kind::kBadWrite),
                                         std::pair("crash", Kind::kCrash),
                                         std::pair("ubsan", Kind::kSanitizer)),
                         [](const auto& test) { return test.param.first; });

TEST_F(UnsanitizedTest, AFailureThatOnlyThatBuildHasIsFlaky) {
  const Report report =
      RunUntil(Fuzz("unsanitized-only"), [](const Report& r) { return !r.findings.empty(); });
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_TRUE(report.findings[0].flaky);
}

TEST_F(UnsanitizedTest, TheFirstTurnKeepsItsInputsInTheFolder) {
  const Report report = RunUntil(Fuzz("good-u8"), [](const Report& r) { return r.cases > 0; });
  EXPECT_EQ(report.CountNew(), 0);
  EXPECT_GT(FilesBelow(Path("out/corpus/max_pool")).size(), 0);
}

TEST_F(UnsanitizedTest, RefusesWhatCannotStandInForThePlugin) {
  const std::pair<Strings, const char*> inputs[] = {
      {Fuzz("*", "tools/tests/faulty.libfuzzer.so"), "AddressSanitizer"},
      {Fuzz("*", "kernels/builtin/builtin.so"), "the same kernels"},
      {Fuzz("*") + Strings{"--runs=9"}, "--runs"},
      {Fuzz("*") + Strings{"--always-sanitize"}, "--always-sanitize"},
      {{"fuzz", "--unsanitized", Built("tools/tests/faulty.so")}, "--plugin"}};
  for (const auto& [arguments, cause] : inputs) {
    const Result result = Run(arguments);
    EXPECT_TRUE(Exits(2, result));
    EXPECT_TRUE(Contains(result.err, cause));
  }
}

}  // namespace
}  // namespace lanefuzz
