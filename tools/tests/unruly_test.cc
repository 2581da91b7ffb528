// Plug-ins and surroundings that are hard on lanefuzz itself.

#include <fmt/core.h>
#include <unistd.h>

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

TEST_F(UnrulyTest, TheDeadlineCutsASlowFailureShortAndKeepsIt) {
  const Result result =
      Run(Strings{"fuzz", "--time", "1", "--seed", "1", "--jobs", "1", "--out", "out"} +
          Unruly("aborts-slowly"));
  ASSERT_TRUE(Exits(1, result));
  EXPECT_TRUE(Contains(result.err, ", shrinking"));
  const Report report = ReadReport();
  EXPECT_FALSE(report.interrupted);
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].example.verdict.kind, Kind::kCrash);
  EXPECT_TRUE(report.findings[0].IsUnfinished());
  EXPECT_FALSE(Contains(result.out, "fails when"));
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

TEST_F(UnrulyTest, EachReasonToDeclineHasItsCount) {
  ASSERT_TRUE(Exits(0, Run(FuzzUnruly("picky"))));
  const Result resumed = Run(FuzzUnruly("picky"));
  const KernelReport row = ReadReport().kernels.at(0);
  const uint64_t few = row.declines.at("too few"), many = row.declines.at("too many");
  EXPECT_EQ(few + many + row.cases, 600U);
  EXPECT_TRUE(Contains(resumed.out, fmt::format("too few ({}); too many ({})", few, many)));
}

TEST_F(UnrulyTest, APluginsTextCannotActOnTheTerminal) {
  for (const Strings& command :
       {Strings{"repro", "max_pool", "max_pool channels=2"},
        Strings{"minimize", "max_pool channels=2"},
        Strings{"fuzz", "--runs", "30", "--jobs", "1", "--require", "*"}}) {
    const Result result = Run(command + Unruly("shouts"));
    EXPECT_TRUE(Contains(result.out, R"(\x1b[2Jd)"));
    EXPECT_FALSE(Contains(result.out + result.err, "\x1b"));
  }
}

TEST_F(UnrulyTest, AStreamThatTakesNothingCostsNoWork) {
  const auto run = [&](const std::string& script, const Strings& arguments) {
    return Finish(*StartProgram(Strings{"FAULTY_KERNELS=picky", "bash", "-o", "pipefail", "-c",
                                        R"("$0" "$@" )" + script, Built("tools/cli/lanefuzz")} +
                                arguments));
  };
  EXPECT_TRUE(Exits(2, run("2>/dev/full", Strings{"repro", "junk"} + Unruly("picky"))));
  uint64_t cases = 0;
  for (const auto& [script, code] :
       {std::pair{"2>/dev/full", 0}, {"2>&-", 0}, {">/dev/full", 4}, {"<&- >&- 2>&-", 4}}) {
    EXPECT_TRUE(Exits(code, run(script, FuzzUnruly("picky")))) << script;
    EXPECT_EQ(ReadReport().cases, cases += 300) << script;
  }
  // It exits 0 if it has printed all before the reader leaves.
  const int code = run("2>&1 | head -1", FuzzUnruly("picky")).code;
  EXPECT_TRUE(code == 4 || code == 0) << code;
  EXPECT_EQ(ReadReport().cases, cases + 300);
}

TEST_F(UnrulyTest, AFolderThatCannotBeUsedSaysWhatToDo) {
  ASSERT_TRUE(Exits(0, Run(FuzzUnruly("picky"))));
  std::filesystem::resize_file(Path("out/report.json"), 100);
  const Result cut = Run(FuzzUnruly("picky"));
  EXPECT_TRUE(Exits(2, cut));
  EXPECT_TRUE(Contains(cut.err, "cut short or damaged, at byte 101.\nMove that file away"));
  EXPECT_EQ(std::filesystem::file_size(Path("out/report.json")), 100U);

  std::filesystem::create_directory(Path("locked"));
  std::filesystem::permissions(Path("locked"), std::filesystem::perms(0555));
  const Strings unprivileged =
      geteuid() == 0 ? Strings{"setpriv", "--bounding-set=-dac_override"} : Strings{};
  for (const char* out : {"locked", "locked/new"}) {
    const Result result = Finish(*StartProgram(Strings{"FAULTY_KERNELS=picky"} + unprivileged +
                                               Strings{Built("tools/cli/lanefuzz")} +
                                               FuzzUnruly("picky", "libfuzzer", out)));
    EXPECT_TRUE(Exits(2, result));
    EXPECT_TRUE(Contains(result.err, "locked: Permission denied; choose another --out"));
  }
}

}  // namespace
}  // namespace lanefuzz
