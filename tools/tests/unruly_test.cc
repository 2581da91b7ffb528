// Plug-ins and surroundings that are hard on lanefuzz itself.

#include "tools/tests/program.h"

namespace lanefuzz {
namespace {

Strings Unruly(const std::string& glob, const std::string& engine = "libfuzzer") {
  return {"--plugin", std::filesystem::absolute("tools/tests/unruly." + engine + ".so"), "--kernel",
          glob};
}

Strings FuzzUnruly(const std::string& glob, const std::string& engine = "libfuzzer",
                   const std::string& folder = "out") {
  return Strings{"fuzz", "--engine", engine, "--runs", "300", "--seed",
                 "1",    "--jobs",   "1",    "--out",  folder} +
         Unruly(glob, engine);
}

using UnrulyEngineTest = EngineTest;
INSTANTIATE_TEST_SUITE_P(, UnrulyEngineTest, kEngines, EngineName);
using UnrulyTest = ProgramTest;

TEST_P(UnrulyEngineTest, APluginMayStartThreadsAsItLoads) {
  for (const std::string pool : {"constructor", "entry", "openmp"}) {
    const Strings variables = {"POOL=" + pool, "OMP_WAIT_POLICY=passive"};
    EXPECT_TRUE(Exits(0, Run(FuzzUnruly("pool", GetParam(), pool), variables))) << pool;
    EXPECT_EQ(ReadReport(pool).kernels.at(0).cases, 300U);
    // Its threads are there again after a sibling has crashed.
    const Result result = Run(Strings{"repro", "max_pool channels=5", "max_pool channels=6"} +
                                  Unruly("pool*", GetParam()),
                              variables);
    EXPECT_TRUE(Contains(result.out, "2 passed, 2 failed")) << pool;
  }
}

TEST_P(UnrulyEngineTest, AModeLeftChangedIsOneFindingOnTheKernelThatDidIt) {
  ASSERT_TRUE(Exits(1, Run(FuzzUnruly("state-*", GetParam()))));
  const Report report = ReadReport();
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].scope.kernels, Strings{"state-rounds"});
  EXPECT_TRUE(Contains(report.findings[0].example.verdict.summary, "MXCSR, the x87 control word"));
  EXPECT_GT(report.kernels.at(1).cases, 290U);
}

TEST_F(UnrulyTest, ADeadlockIsAHang) {
  ASSERT_TRUE(Exits(1, Run(FuzzUnruly("sleeps"))));
  const Report report = ReadReport();
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].example.verdict.kind, Kind::kHang);
  EXPECT_TRUE(Contains(report.findings[0].example.verdict.detail, "Sleeps"));
}

TEST_F(UnrulyTest, AnAssertionIsPlacedInTheLibraryWhateverItsFolder) {
  for (const std::string folder : {"plain", "q\"uote", "line\nend"}) {
    std::filesystem::create_directories(Path(folder));
    std::filesystem::copy_file(Unruly("")[1], Path(folder) / "my.so");
    ASSERT_TRUE(
        Exits(1, Run({"fuzz", "--runs", "50", "--seed", "1", "--jobs", "1", "--plugin",
                      folder + "/my.so", "--kernel", "asserts", "--out", folder + "/out"})));
    const Verdict verdict = ReadReport(folder + "/out").findings.at(0).example.verdict;
    EXPECT_TRUE(Contains(verdict.symptom.site.function, "Asserts"));
    EXPECT_EQ(verdict.symptom.site.module, "my.so");
    EXPECT_TRUE(Contains(verdict.symptom.message, "Assertion `channels < 5' failed"));
    EXPECT_TRUE(Contains(verdict.detail.substr(0, verdict.detail.find('\n')), "unruly_kernels.cc"));
  }
}

TEST_F(UnrulyTest, APluginsOwnNameMayHoldAQuote) {
  std::filesystem::copy_file(Unruly("")[1], Path("q\".so"));
  const Result result =
      Run({"repro", "max_pool channels=5", "--plugin", "q\".so", "--kernel", "asserts"});
  EXPECT_TRUE(Contains(result.out, "Asserts(unsigned long) (q\".so)"));
}

}  // namespace
}  // namespace lanefuzz
