// What a campaign keeps when it is resumed, interrupted, killed or out of space.

#include <algorithm>
#include <set>
#include <thread>

#include "fuzz/campaign/files.h"
#include "testers/text/words.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {
namespace fs = std::filesystem;

constexpr const char* kEndless = "1000000000";

class NothingLostTest : public EngineTest {
 protected:
  std::set<std::string> Ids() const {
    std::set<std::string> ids;
    for (const Finding& finding : ReadReport().findings) ids.insert(finding.id);
    return ids;
  }

  bool EngineRuns() const {
    const Strings names = Descendants();
    return std::count(names.begin(), names.end(),
                      GetParam() == "afl" ? "afl-fuzz" : "libfuzzer_targe") > 0;
  }
};
INSTANTIATE_TEST_SUITE_P(, NothingLostTest, kEngines, EngineName);

bool Includes(const auto& whole, const auto& part) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

TEST_P(NothingLostTest, ResumingKeepsCorpusFindingsAndIds) {
  ASSERT_TRUE(Exits(1, Run(Fuzz("mismatch", "500"))));
  const Report before = ReadReport();
  const std::vector<fs::path> corpus = FilesBelow(Path("out/corpus"));
  ASSERT_FALSE(corpus.empty());

  ASSERT_TRUE(Exits(1, Run(Fuzz("mismatch", "500"))));
  const Report after = ReadReport();
  EXPECT_EQ(after.cases, 1000U);
  EXPECT_EQ(Ids(), std::set{before.findings.at(0).id});
  EXPECT_GT(after.findings.at(0).hits, before.findings[0].hits);
  EXPECT_TRUE(Includes(FilesBelow(Path("out/corpus")), corpus));

  ASSERT_TRUE(Exits(0, Run(Fuzz("mismatch", "100"), {"FAULTS_FIXED=1"})));
  EXPECT_EQ(ReadReport().fixed.at(0).id, before.findings[0].id);
}

TEST_P(NothingLostTest, CtrlCLeavesAReportAndTheCorpus) {
  const auto campaign = Start(Fuzz("good-*", kEndless, "out", "2"));
  ASSERT_TRUE(Eventually([&] {
    for (const auto& queue : {"queue", "default/queue"}) {
      std::error_code missing;
      for (const fs::path& work : fs::directory_iterator(Path("out/work"), missing)) {
        if (std::distance(fs::directory_iterator(work / queue, missing), {}) > 5) return true;
      }
    }
    return false;
  }));
  campaign->Signal(SIGINT);
  const Result result = Finish(*campaign);
  EXPECT_TRUE(Exits(0, result));
  EXPECT_TRUE(Contains(result.out, "interrupted"));
  EXPECT_GT(ReadReport().cases, 0U);
  EXPECT_FALSE(FilesBelow(Path("out/corpus")).empty());
  EXPECT_FALSE(fs::exists(Path("out/work")));
}

TEST_P(NothingLostTest, WhileAHangHoldsTriageUpOtherJobsGoOnAndCtrlCWorks) {
  const auto campaign = Start(Fuzz("stall-*", "900", "out", "2"), {"STALL=1"});
  ASSERT_TRUE(Eventually([&] {
    const Report report = ReadReport();
    return report.unsorted.size() == 1 && report.kernels[1].declined == 300 &&
           report.kernels[2].declined == 300;
  }));
  campaign->Signal(SIGINT);
  const Result result = Finish(*campaign);
  EXPECT_TRUE(Exits(1, result));
  EXPECT_TRUE(Contains(result.out, "not shrunk"));

  ASSERT_TRUE(Exits(1, Run(Fuzz("stall-*", "3"))));
  EXPECT_TRUE(ReadReport().unsorted.empty());
  EXPECT_EQ(Ids().size(), 1U);
}

TEST_P(NothingLostTest, SigkillLosesNoFindingAndLeavesNoProcess) {
  std::set<std::string> seen;
  const auto kill_when = [&](const std::function<bool()>& moment) {
    const auto campaign = Start(Fuzz("common-mismatch", kEndless, "out", "2"));
    ASSERT_TRUE(Eventually(moment));
    seen.merge(Ids());
    const size_t count = ReadReport().findings.size();
    campaign->Signal(SIGKILL);
    ASSERT_EQ(Finish(*campaign).code, -SIGKILL);
    ASSERT_TRUE(Eventually([&] { return Descendants().empty(); }));
    EXPECT_GE(ReadReport().findings.size(), count);
    EXPECT_TRUE(Includes(Ids(), seen));
  };
  kill_when([&] { return EngineRuns(); });
  kill_when([&] { return ReadReport().CountNew() > 0; });
  kill_when([&] { return !Ids().empty(); });
  kill_when([&] { return Ids().size() >= 2 && EngineRuns(); });
  for (int delay = 1; delay < 200; delay *= 3) {
    kill_when([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(delay));
      return true;
    });
  }
  ASSERT_TRUE(Exits(1, Run(Fuzz("common-mismatch", "100"))));
  EXPECT_GE(seen.size(), 2U);
  EXPECT_TRUE(Includes(Ids(), seen));
  EXPECT_TRUE(ReadReport().unsorted.empty());
  EXPECT_FALSE(fs::exists(Path("out/work")));
}

TEST_P(NothingLostTest, AFullDiskEndsTheRunAndKeepsWhatWasFound) {
  const auto campaign = Start(Fuzz("mismatch", kEndless));
  ASSERT_TRUE(Eventually([&] { return !Ids().empty() && EngineRuns(); }));
  const Report before = ReadReport();
  // The next report is written there first, and gets ENOSPC.
  ASSERT_TRUE(Eventually(
      [&] { return symlink("/dev/full", Path("out/.report.json.partial").c_str()) == 0; }));
  campaign->Signal(SIGINT);
  const Result result = Finish(*campaign);
  EXPECT_TRUE(Exits(4, result));
  EXPECT_TRUE(Contains(result.err, "No space left"));
  EXPECT_TRUE(Contains(result.out, before.findings[0].id));
  EXPECT_EQ(Ids(), std::set{before.findings[0].id});
  EXPECT_GT(ReadReport().timeline.size(), before.timeline.size()) << "saved in the spare room";
  EXPECT_TRUE(Exits(1, Run(Fuzz("mismatch", "100"))));
}

using FolderTest = ProgramTest;

TEST_F(FolderTest, ASecondCampaignIsRefused) {
  const Strings fuzz = Strings{"fuzz", "--jobs", "1", "--out", "out"} + Faulty("good-*");
  const auto first = Start(fuzz + Strings{"--runs", kEndless});
  ASSERT_TRUE(Eventually([&] { return !ReadReport().kernels.empty(); }));
  const Result second = Run(fuzz + Strings{"--runs", "10"});
  EXPECT_TRUE(Exits(2, second));
  EXPECT_TRUE(Contains(second.err, "in use"));
  EXPECT_FALSE(first->Wait(std::chrono::milliseconds(0)));
}

TEST_F(FolderTest, OtherFilesAreNeverCleaned) {
  const Strings fuzz = Strings{"fuzz", "--runs", "50", "--jobs", "1"} + Faulty("good-*");
  Write("out/notes.txt", "mine");
  EXPECT_TRUE(Exits(0, Run(fuzz + Strings{"--out", "out"})));
  Write("out/work/notes.txt", "mine");
  EXPECT_TRUE(Exits(0, Run(fuzz + Strings{"--out", "out"})));
  EXPECT_EQ(ReadFile(Path("out/notes.txt")), "mine");
  EXPECT_EQ(ReadFile(Path("out/work/notes.txt")), "mine");

  for (const std::string file : {"a/report.json", "b/work/max_pool.0/thesis", "c/corpus/poems"}) {
    Write(file, "mine");
    EXPECT_TRUE(Exits(2, Run(fuzz + Strings{"--out", file.substr(0, 1)})));
    EXPECT_EQ(ReadFile(Path(file)), "mine");
  }
  EXPECT_TRUE(Exits(2, Run(fuzz + Strings{"--out", "out/notes.txt"})));
  EXPECT_TRUE(Exits(2, Run(fuzz + Strings{"--out", "out/notes.txt/below"})));
}

TEST_F(FolderTest, AReportThatCannotBeResumedIsLeftAlone) {
  const Strings fuzz = {"fuzz", "--runs", "50", "--jobs", "1", "--out", "out"};
  ASSERT_TRUE(Exits(0, Run(fuzz + Faulty("good-*"))));
  const Result other = Run(fuzz + Strings{"--op", "add"});
  EXPECT_TRUE(Exits(2, other));
  EXPECT_TRUE(Contains(other.err, "holds a campaign on faulty"));

  Write("out/report.json", "{\"format\": 1, ");
  EXPECT_TRUE(Exits(2, Run(fuzz + Faulty("good-*"))));
  EXPECT_EQ(ReadFile(Path("out/report.json")), "{\"format\": 1, ");
}

}  // namespace
}  // namespace lanefuzz
