// What `lanefuzz fuzz` finds, and how it searches.

#include <algorithm>
#include <set>

#include "fuzz/campaign/files.h"
#include "testers/case/edit.h"
#include "testers/operators/common.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {

class FindingsTest : public EngineTest {
 protected:
  void ExpectFinds(const std::string& kernel, Kind kind, const std::string& words) {
    SCOPED_TRACE(kernel);
    const Result result = Run(Fuzz(kernel, "400", kernel));
    ASSERT_TRUE(Exits(1, result));
    const Report report = ReadReport(kernel);
    ASSERT_EQ(report.findings.size(), 1U) << result.out;
    const Finding& finding = report.findings[0];
    EXPECT_EQ(NameOf(finding.example.verdict.kind), NameOf(kind));
    EXPECT_TRUE(Contains(finding.example.verdict.summary, words));
    EXPECT_FALSE(finding.flaky);

    Case shrunk = finding.example.c;
    shrunk.op->FindField("input_data")->ElementsOf(shrunk.setups[0]).clear();
    EXPECT_EQ(FormatCase(shrunk), FormatCase(ParseCase("max_pool channels=5")));
    EXPECT_EQ(report.cases, 400U);
    EXPECT_GT(IsFatal(kind) ? finding.avoided : finding.hits, 1U) << "it should have gone on";
    EXPECT_EQ(finding.rechecked, IsFatal(kind) ? 1U : 0U);
    EXPECT_TRUE(Exits(1, Repro(finding)));
  }

  // The finding as a known bug spares `repro` from explaining it again.
  Result Repro(const Finding& finding) {
    const std::string line = FormatCase(finding.example.c);
    Write("explained.txt", KnownBug("*", NameOf(finding.example.verdict.kind), line, "always"));
    return Run(Strings{"repro", line, "--known", "explained.txt"} +
               Faulty(finding.example.kernel, GetParam()));
  }

  static std::string KnownBug(const std::string& kernel, std::string_view kind,
                              const std::string& line, const std::string& when) {
    return "bug wide\nbackend faulty." + GetParam() + ".so\nlibrary 1.0\nkernels " + kernel +
           "\nkinds " + std::string(kind) + "\ncase " + line + "\nwhen " + when + "\n";
  }

  void WriteDullSeeds() const {
    std::string seeds;
    for (int i = 0; i < 1200; ++i) seeds += "max_pool seed=" + std::to_string(i) + "\n";
    Write("corpus/seeds/max_pool.txt", seeds);
  }

  std::set<std::string> Corpus(const std::string& folder) const {
    std::set<std::string> names;
    for (const auto& file : FilesBelow(Path(folder) / "corpus")) names.insert(file.filename());
    return names;
  }
};
INSTANTIATE_TEST_SUITE_P(, FindingsTest, kEngines, EngineName);

TEST_P(FindingsTest, MismatchesAndStrayAccesses) {
  ExpectFinds("mismatch", Kind::kMismatch, "outputs wrong");
  ExpectFinds("read", Kind::kBadRead, "past the end of input");
  ExpectFinds("write", Kind::kBadWrite, "past the end of output");
}

TEST_P(FindingsTest, SanitizerReports) {
  ExpectFinds("asan", Kind::kSanitizer, "heap-buffer-overflow");
  ExpectFinds("ubsan", Kind::kSanitizer, "signed-integer-overflow");
}

TEST_P(FindingsTest, EndsOfTheProcess) {
  ExpectFinds("crash", Kind::kCrash, "Segmentation fault");
  ExpectFinds("abort", Kind::kCrash, "Aborted");
  ExpectFinds("exit", Kind::kCrash, "called exit");
  ExpectFinds("vanish", Kind::kCrash, "exited with status 0");
}

TEST_P(FindingsTest, Hangs) { ExpectFinds("hang", Kind::kHang, "no return"); }

TEST_P(FindingsTest, AKernelOfAnyNameGetsItsFindingPassedOver) {
  ASSERT_TRUE(Exits(1, Run(Fuzz("odd*", "400"))));
  EXPECT_EQ(ReadReport().findings.size(), 1U);
  EXPECT_GT(ReadReport().findings.at(0).hits, 1U);
}

TEST_P(FindingsTest, AKernelThatNeverReturnsAnOutputIsOneFinding) {
  ASSERT_TRUE(Exits(1, Run(Fuzz("always", "400"))));
  EXPECT_EQ(ReadReport().findings.size(), 1U);
  EXPECT_EQ(ReadReport().cases, 400U);
}

TEST_P(FindingsTest, AFlakyFailureIsKeptWithHowOftenItRecurs) {
  const Result result = Run(Fuzz("flaky-mismatch", "3000"));
  ASSERT_TRUE(Exits(1, result));
  EXPECT_TRUE(Contains(Lowercase(result.out), "flaky "));
  const Report report = ReadReport();
  ASSERT_EQ(report.findings.size(), 1U) << result.out;
  const Finding& finding = report.findings[0];
  EXPECT_TRUE(finding.flaky);
  EXPECT_GT(finding.recurred, 0U);
  EXPECT_LT(finding.recurred, finding.rechecked);
  EXPECT_GT(finding.hits, 50U);

  ASSERT_TRUE(Exits(1, Run(Fuzz("flaky-crash", "600", "fatal"))));
  const Report fatal = ReadReport("fatal");
  ASSERT_EQ(fatal.findings.size(), 1U);
  EXPECT_TRUE(fatal.findings[0].flaky);
  EXPECT_EQ(fatal.cases, 600U);
}

TEST_P(FindingsTest, ThreeFaultsAreThreeFindingsWithTheirConditions) {
  const Result result = Run(Fuzz("three", "3000"));
  ASSERT_TRUE(Exits(1, result));
  const std::vector<Finding> findings = ReadReport().findings;
  ASSERT_EQ(findings.size(), 3U) << result.out;
  const Operator& op = *findings[0].example.c.op;
  const Predicate faults[] = {ParsePredicate(op, "channels % 4 != 0"),
                              ParsePredicate(op, "stride.w >= 2 and kernel.h >= 3"),
                              ParsePredicate(op, "batch >= 3")};
  for (const Predicate& fault : faults) {
    SCOPED_TRACE(FormatPredicate(fault) + "\n" + result.out);
    // Experiments say nothing of cases in which another fault shows as well.
    const auto is_clear = [&](const Case& c) {
      return std::none_of(std::begin(faults), std::end(faults), [&](const Predicate& other) {
        return &other != &fault && Matches(other, c);
      });
    };
    const auto finding = std::find_if(findings.begin(), findings.end(), [&](const Finding& f) {
      return Matches(fault, f.example.c) && (is_clear(f.example.c) || &fault == &faults[2]);
    });
    ASSERT_NE(finding, findings.end());
    EXPECT_TRUE(Exits(1, Repro(*finding)));
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
      const Case c = Fit(RandomCase(op, random), {});
      if (c.type() != Type::f32 || !is_clear(c)) continue;
      ASSERT_EQ(finding->scope.HasCase(c), Matches(fault, c)) << FormatCase(c);
    }
  }
}

TEST_P(FindingsTest, ABugThatMostCasesHitDoesNotStarveTheSearch) {
  for (const std::string kernel : {"common-mismatch", "common-crash"}) {
    const Result result = Run(Fuzz(kernel, "10000", kernel));
    ASSERT_TRUE(Exits(1, result));
    const std::vector<Finding> findings = ReadReport(kernel).findings;
    ASSERT_EQ(findings.size(), 2U) << result.out;
    EXPECT_EQ(findings[1].example.verdict.kind, Kind::kBadWrite) << result.out;
  }
}

TEST_P(FindingsTest, KnownBugsAreCountedAndShownAndPass) {
  for (const std::string kind : {"mismatch", "crash"}) {
    Write("known.txt", KnownBug(kind, kind, "max_pool channels=5", "channels >= 5"));
    const Result result = Run(Fuzz(kind, "400", kind) + Strings{"--known", "known.txt"});
    ASSERT_TRUE(Exits(0, result));
    EXPECT_TRUE(Contains(result.out, "wide:max_pool"));
    const Report report = ReadReport(kind);
    ASSERT_EQ(report.findings.size(), 1U);
    EXPECT_TRUE(report.findings[0].known);
    EXPECT_GT(kind == "crash" ? report.findings[0].avoided : report.findings[0].hits, 0U);
    EXPECT_FALSE(report.unaided);
  }
}

TEST_P(FindingsTest, AFailureOutsideAKnownBugIsNew) {
  Write("corpus/known_bugs.txt",
        KnownBug("mismatch", "mismatch", "max_pool channels=9", "channels >= 9"));
  ASSERT_TRUE(Exits(1, Run(Fuzz("mismatch", "2000"))));
  const Report report = ReadReport();
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_TRUE(report.findings[0].known);
  EXPECT_FALSE(report.findings[1].known);
  EXPECT_EQ(report.findings[1].example.c.setups[0][fields::kChannels], 5);
}

TEST_P(FindingsTest, AKnownBugThatIsFixedIsStale) {
  Write("corpus/known_bugs.txt",
        KnownBug("crash", "crash", "max_pool channels=5", "channels >= 5"));
  const Result result = Run(Fuzz("crash", "400"), {"FAULTS_FIXED=1"});
  ASSERT_TRUE(Exits(0, result));
  EXPECT_TRUE(Contains(result.out, "STALE"));
  EXPECT_EQ(ReadReport().stale, Strings{"wide:max_pool"});
  EXPECT_EQ(ReadReport().kernels.at(0).avoided, 0U);
}

TEST_P(FindingsTest, ASeededRunRepeats) {
  const auto run = [&](const std::string& folder) {
    EXPECT_TRUE(Exits(1, Run(Fuzz("mismatch", "3000", folder))));
    const Report report = ReadReport(folder);
    const Finding& finding = report.findings.at(0);
    return std::tuple(finding.id, finding.hits, report.kernels.at(0).weak, Corpus(folder));
  };
  const auto first = run("first");
  EXPECT_GT(Corpus("first").size(), 20U);
  EXPECT_EQ(first, run("second"));
}

TEST_P(FindingsTest, ARunBeginsBySweepingEveryResidueWhateverTheCorpus) {
  WriteDullSeeds();
  // Fewer than 64 inputs; AFL++ runs each that it keeps four times.
  ASSERT_TRUE(Exits(0, Run(Fuzz("good-u8", GetParam() == "afl" ? "256" : "64"))));
  const std::vector<TileReport> tiles = ReadReport().kernels.at(0).tiles;
  ASSERT_EQ(tiles.size(), 3U);
  for (const TileReport& tile : tiles) EXPECT_EQ(std::ssize(tile.residues), tile.size) << tile.term;
}

TEST_P(FindingsTest, ACorpusTooLargeForTheRunLeavesRoomToMutate) {
  WriteDullSeeds();
  EXPECT_TRUE(Exits(1, Run(Fuzz("mismatch", "1000"))));
}

TEST_P(FindingsTest, TypesShareTheCases) {
  ASSERT_TRUE(Exits(0, Run(Fuzz("good-*", "4000"))));
  const Report report = ReadReport();
  ASSERT_EQ(report.kernels.size(), 2U);
  for (const KernelReport& kernel : report.kernels) EXPECT_GT(kernel.cases, 800U) << kernel.name;
}

// The kernel aborts once its process has held 512 MB.
TEST_P(FindingsTest, ALeakCostsRestartsAndNoMore) {
  ASSERT_TRUE(Exits(0, Run(Fuzz("leak", "140"))));
  EXPECT_EQ(ReadReport().kernels.at(0).cases, 140U);
}

}  // namespace
}  // namespace lanefuzz
