#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fuzz/campaign/files.h"
#include "fuzz/corpus/cover.h"
#include "fuzz/corpus/llvm_cov.h"
#include "fuzz/corpus/sources.h"
#include "testers/operators/common.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Choose, TakesWhatAddsMostAndTheEarlierOfEquals) {
  Cover cover;
  EXPECT_THAT(Choose({{1}, {1, 2, 3}, {4}, {4}, {}}, cover), ElementsAre(1, 2));
  EXPECT_THAT(Choose({{1, 2, 3, 4}, {2, 900}}, cover), ElementsAre(1));
  EXPECT_THAT(cover.Lacks({1, 2, 3, 4, 5, 900, 901}), ElementsAre(5, 901));
}

TEST(Choose, DropsWhatLaterChoicesCover) {
  Cover cover;
  EXPECT_THAT(Choose({{1, 2, 3, 4}, {1, 2, 5}, {3, 4, 6}}, cover), ElementsAre(1, 2));
}

TEST(Simplify, KeepsWhatNoOtherMemberHas) {
  const Measurer measure = [](const Case& c) {
    Features features = {0};
    if (c.setups[0][fields::kBatch] > 1) features.push_back(1);
    if (c.setups[0][fields::kChannels] > 8) features.push_back(2);
    return features;
  };
  const Kernel kernel({.name = "k", .op = "max_pool", .type = Type::u8});
  const Case large = ParseCase("max_pool type=u8 batch=3 input=5x4 channels=30 kernel=2x2");
  Cover cover;
  cover.Add(*measure(large));
  cover.Add({1});
  const std::optional<Case> simple = Simplify(large, *measure(large), kernel, measure, cover);
  ASSERT_TRUE(simple);
  EXPECT_EQ(FormatCase(*simple), "max_pool type=u8 channels=9");
  EXPECT_THAT(cover.Lacks({0, 1, 2}), IsEmpty());
  cover.Add(*measure(large));
  EXPECT_FALSE(Simplify(large, *measure(large), kernel, measure, cover));
}

class Sources : public testing::Test {
 protected:
  void Put(const fs::path& name, std::string_view content) const {
    fs::create_directories((root_ / name).parent_path());
    WriteFile(root_ / name, content);
  }

  const fs::path root_ =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
};

TEST_F(Sources, AreCampaignsFoldersAndFiles) {
  Put("campaign/report.json", "{}");
  Put("campaign/corpus/add/1", "first");
  Put("folder/add/2", "first");
  Put("folder/add/3", "second");
  Put("folder/README.md", "not a case");
  Put("folder/Mine.TXT", "# mine\r\n\r\n MUL shape=2 \r\n");
  Put("lines", "add shape=3\nmul");
  const auto holdings = ReadSources({root_ / "campaign", root_ / "folder", root_ / "lines"});
  ASSERT_EQ(holdings.size(), 2);
  EXPECT_THAT(holdings.at(&FindOperator("add")).inputs, ElementsAre("first", "second"));
  EXPECT_EQ(holdings.at(&FindOperator("add")).cases.size(), 1);
  EXPECT_EQ(holdings.at(&FindOperator("mul")).cases.size(), 2);
}

TEST_F(Sources, ThatHoldNothingOrNonsenseAreRefused) {
  Put("good", "add");
  Put("raw/1", "\x01\x02");
  Put("typo", "add shap=3");
  for (const char* name : {"absent", "raw", "raw/1", "typo"})
    EXPECT_THROW(ReadSources({root_ / "good", root_ / name}), BadInput) << name;
  const Operator* add = &FindOperator("add");
  EXPECT_THAT(ReadSources({root_ / "raw"}, add).at(add).inputs, ElementsAre("\x01\x02"));
}

TEST(LlvmCov, GivesATableAndThePlacesMissed) {
  // A function on lines 1 to 9, with a block on 3 to 5 that never ran, and one inside line 7.
  const std::vector<FileCoverage> files = ParseCoverage(R"({"data": [{"files": [
    {"filename": "./a.h",
     "segments": [[1, 9, 5, true, true, false], [3, 12, 0, true, true, false],
                  [5, 4, 5, true, false, false], [7, 9, 0, true, true, false],
                  [7, 20, 5, true, false, false], [9, 2, 0, false, false, false]],
     "branches": [[3, 7, 3, 10, 0, 5], [8, 7, 8, 9, 1, 0], [8, 7, 8, 9, 0, 4], [8, 13, 8, 15, 1, 0]],
     "summary": {"lines": {"count": 9, "covered": 7}, "branches": {"count": 6, "covered": 4}}},
    {"filename": "b.cc", "segments": [], "branches": [],
     "summary": {"lines": {"count": 9991, "covered": 9991}, "branches": {"count": 0, "covered": 0}}}
  ]}]})");
  EXPECT_EQ(MissedPlaces(files),
            "a.h:3:7: never true\na.h:4:1: never run\na.h:5:1: never run\na.h:8:13: never false\n");
  EXPECT_THAT(CoverageTable(files), HasSubstr("\ntotal  9998/10000  99.9%         4/6  66.6%\n"));
  EXPECT_EQ(files[1].branches.Percent(), 100);
}

}  // namespace
}  // namespace lanefuzz
