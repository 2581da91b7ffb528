#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fuzz/report/html.h"
#include "fuzz/report/html_parts.h"
#include "fuzz/report/json.h"
#include "fuzz/report/junit.h"
#include "fuzz/report/picture.h"
#include "fuzz/report/summary.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

using nlohmann::json;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

// Format 1. Campaigns resume from such files, so this one is never edited.
std::string GoldenText() { return ReadFile("fuzz/report/golden/report.json"); }
Report Golden() { return ReportFromJson(GoldenText()); }

size_t Occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Json, TheGoldenFileOpensAndLosesNothing) {
  const Report report = Golden();
  EXPECT_EQ(report.CountNew(), 3);
  EXPECT_TRUE(report.findings[1].scope.HasCase(ParseCase("max_pool type=u8 channels=258")));
  EXPECT_FALSE(report.findings[1].scope.HasCase(ParseCase("max_pool type=u8 channels=6")));
  const std::string text = ToJson(report);
  for (const json& change : json::diff(json::parse(GoldenText()), json::parse(text)))
    EXPECT_EQ(change["op"], "add") << change;
  EXPECT_EQ(ToJson(ReportFromJson(text)), text);
}

TEST(Json, KeepsASymptom) {
  Report report = Golden();
  Symptom& symptom = report.findings[0].example.verdict.symptom;
  EXPECT_EQ(symptom, Symptom{});
  symptom = {"bias", Side::kGap,       WrongValue::kNan, "nan", "Aborted",
             "run",  {"a.so", "f", 7}, {"r15"},          "why"};
  EXPECT_EQ(json::parse(ToJson(report))["findings"][0]["symptom"]["side"], "gap");
  EXPECT_EQ(ReportFromJson(ToJson(report)).findings[0].example.verdict.symptom, symptom);
}

TEST(Json, RefusesWhatItCannotResume) {
  EXPECT_THROW(ReportFromJson(GoldenText().substr(0, 500)), BadInput);
  for (const auto& [pointer, value] : {std::pair<const char*, json>{"/format", 2},
                                       {"/cases", "many"},
                                       {"/findings/0/case", "max_pool kernal=2x2"},
                                       {"/findings/0/kind", "pass"},
                                       {"/kernels/0/tiles/0/size", 1 << 30}}) {
    json changed = json::parse(GoldenText());
    changed.at(json::json_pointer(pointer)) = value;
    EXPECT_THROW(ReportFromJson(changed.dump()), BadInput) << pointer;
  }
}

TEST(Printable, KeepsTextAndSpellsOutTheRest) {
  EXPECT_EQ(Printable("a\tb\nÜ × 語 🙂"), "a\tb\nÜ × 語 🙂");
  EXPECT_EQ(Printable({"\0\x1b\r\x7f", 4}), R"(\x00\x1b\x0d\x7f)");
  EXPECT_EQ(Printable("\xff \x80 \xc3( \xe2\x82"), R"(\xff \x80 \xc3( \xe2\x82)");
  EXPECT_EQ(Printable("\xc0\xbc \xed\xa0\x80 \xf4\x90\x80\x80"),  // overlong, surrogate, too large
            R"(\xc0\xbc \xed\xa0\x80 \xf4\x90\x80\x80)");
  EXPECT_EQ(Printable("\xc2\x9b \xef\xbf\xbf"), R"(\xc2\x9b \xef\xbf\xbf)");
}

TEST(Reports, TextStaysText) {
  const std::string hostile = "<q a='\"&{}]]>\x01\xff";
  Report report = Golden();
  report.backend = report.library = report.engine = report.repro = report.stale[0] = hostile;
  for (KernelReport& kernel : report.kernels) {
    kernel.name = kernel.op = kernel.skip_reason = kernel.features[0].name = hostile;
    kernel.implementations = {hostile};
  }
  report.kernels[0].tiles[0].term = report.kernels[0].features[2].name = hostile;
  for (Finding* finding : {&report.findings[0], &report.findings[1], &report.fixed[0]}) {
    Verdict& verdict = finding->example.verdict;
    finding->id = finding->note = finding->example.kernel = hostile;
    verdict.summary = verdict.detail = verdict.implementation = hostile;
    finding->passes_on = finding->scope.kernels = {hostile + "2"};
  }
  for (const std::string& text : {ToHtml(report), ToJunit(report)}) {
    EXPECT_THAT(text, HasSubstr(R"(&lt;q a=&#39;&quot;&amp;{}]]&gt;\x01\xff)"));
    for (const char* raw : {"<q", "a='", "]]>", "\x01", "\xff"})
      EXPECT_EQ(Occurrences(text, raw), 0) << raw;
  }
  EXPECT_EQ(Summary(report).find_first_of("\x01\xff"), std::string::npos);
  EXPECT_EQ(ReportFromJson(ToJson(report)).kernels[0].name, "<q a='\"&{}]]>\x01\uFFFD");
}

TEST(Summary, LeadsWithNewFindingsAndNamesOnlyKernelsThatFellShort) {
  Report report = Golden();
  report.kernels = {{.name = "fine", .cases = 9}, {.name = "idle"}, {.name = "idle too"}};
  EXPECT_THAT(Summary(report), testing::ContainsRegex("^(MISMATCH|BAD_|CRASH)"));
  EXPECT_THAT(Summary(report), HasSubstr("\nidle and 1 more: NEVER RAN\n"));
  EXPECT_THAT(Summary(report), testing::Not(HasSubstr("\nfine")));
}

TEST(Summary, CountsInEnglish) {
  Report report = Golden();
  EXPECT_THAT(Summary(report), EndsWith("1000 cases in 2.5 s on 2 of 3 kernels, 5.0% weak, "
                                        "interrupted: 3 new findings, 1 known\n"));
  report = {.cases = 1, .kernels = {{.cases = 1}}, .unsorted = report.unsorted};
  EXPECT_THAT(Summary(report),
              EndsWith("1 case in 0.0 s on 1 of 1 kernel, 0.0% weak: 1 new finding, 0 known\n"));
}

TEST(Junit, FailsWhatIsNewAndSkipsWhatIsKnownOrNeverRan) {
  const std::string xml = ToJunit(Golden());
  for (const char* part : {
           R"(findings" tests="6" failures="3" errors="0" skipped="2")",
           R"(kernels" tests="3" failures="1" errors="0" skipped="1")",
           R"(name="0000000a"><skipped message="known bug: )",
           R"(name="0000000b"><failure type="mismatch" message="6 of 30 outputs wrong">)",
           R"(name="0000000c"><failure type="hang" message="flaky: )",
           R"(name="unsorted-1"><failure type="bad_write")",
           R"(name="fixed-0000000d"><system-out>)",
           R"(name="stale-old-bug"><skipped)",
           R"(c4-simd"><failure type="finding" message="see 0000000b, 0000000c, unsorted-1">)",
           R"(c1-scalar"><system-out>1000 cases, 50 weak<)",
           R"(avx512"><skipped message="never ran">this CPU lacks avx512f<)",
       }) {
    EXPECT_THAT(xml, HasSubstr(part));
  }
}

TEST(Reports, ARunInWhichNothingRanIsNoPass) {
  EXPECT_THAT(ToJunit({}), HasSubstr(R"(<failure type="nothing_ran")"));
  EXPECT_THAT(ToHtml({}), HasSubstr(">No kernel ran</h1>"));
  EXPECT_THAT(ToHtml({.kernels = {{.cases = 1}}}), HasSubstr(">No new findings</h1>"));
}

TEST(Html, ShowsEachFindingAsWhatItIsWithTheNewOnesFirst) {
  const std::string html = ToHtml(Golden());
  size_t at = 0;
  for (const char* part :
       {">3 new findings</h1>", "card new\" open", "fails when", "channels % 4 == 1", "or when",
        "channels &gt;= 257", "passes on", "<svg",
        "repro --plugin example.so &#39;max_pool type=u8", "card flaky\" open",
        "1 of 20 rechecks failed", "card unsorted\" open", "card known\">", "(set-up 2)",
        "It keeps a pointer", "card fixed\">", "card stale", "came by 1.0 s"}) {
    ASSERT_NE(at = html.find(part, at), std::string::npos) << part;
  }
}

TEST(Html, TellsGapsFromWhatIsRuledOut) {
  const Report report = Golden();
  EXPECT_THAT(report.kernels[0].Gaps(), testing::ElementsAre("dilation", "output.c % 4 == 2"));
  EXPECT_EQ(report.Totals().gaps, 2);
  const std::string html = KernelsSection(report).source;
  EXPECT_EQ(Occurrences(html, ": never exercised"), 2);
  EXPECT_THAT(html, HasSubstr("dilation: ruled out"));
  EXPECT_THAT(html, HasSubstr("output.c % 4 == 3: ruled out"));
  EXPECT_THAT(html, Not(HasSubstr("exact tie")));  // ruled out for every kernel that ran
  EXPECT_THAT(html, HasSubstr("1 never ran"));
}

std::string Picture(std::vector<int64_t> shape, std::vector<int64_t> wrong,
                    const char* line = "max_pool") {
  return OutputPicture(
             {"", ParseCase(line), {.shape = std::move(shape), .wrong = std::move(wrong)}})
      .source;
}

size_t Cells(const std::string& picture, const std::string& kind) {
  const size_t start = picture.find("class=\"" + kind);
  return Occurrences(picture.substr(start, picture.find("/>", start) - start), "z");
}

TEST(Picture, HasACellForEachElement) {
  const std::string picture = Picture({1, 2, 3, 5}, {4, 9, 28, 29});
  EXPECT_EQ(Cells(picture, "right"), 26);
  // Two rows of three pixels, which have five cells of 14 each, and 5 between them.
  EXPECT_THAT(
      picture,
      HasSubstr(
          R"("wrong" d="M56 0h12v12h-12zM131 0h12v12h-12zM192 14h12v12h-12zM206 14h12v12h-12z")"));
  EXPECT_THAT(picture,
              HasSubstr("wrong at every y and every x and c = 3–4. Across: x, c. Down: y."));
  EXPECT_THAT(Picture({2, 1, 1, 3}, {5}, "add"), HasSubstr("axis 0 = 1 and axis 3 = 2"));
}

TEST(Picture, OfALargeOutputIsSmallAndSaysWhatIsNotKnown) {
  std::vector<int64_t> first(4096);
  std::iota(first.begin(), first.end(), 0);
  const std::string picture = Picture({1, 112, 112, 96}, first);
  EXPECT_LT(picture.size(), 50000);
  EXPECT_EQ(Cells(picture, "wrong"), 48);
  EXPECT_EQ(Cells(picture, "right"), 0);
  EXPECT_THAT(picture, HasSubstr("A cell is 392×2 elements"));
  EXPECT_EQ(Cells(Picture({1, 112, 112, 96}, {1204223}), "unknown"), 0);
}

TEST(Picture, IsLeftOutOfAVerdictThatMakesNoSense) {
  EXPECT_EQ(Picture({}, {}) + Picture({2, 0}, {0}) + Picture({2}, {2}) + Picture({2}, {-1}) +
                Picture({INT64_MAX, INT64_MAX}, {0}),
            "");
}

}  // namespace
}  // namespace lanefuzz
