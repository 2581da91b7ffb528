#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <fstream>

#include "testers/case/edit.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/testing.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

std::vector<Case> ReadText(const std::string& text) {
  const std::string path = testing::TempDir() + "cases.txt";
  std::ofstream(path, std::ios::binary) << text;
  return ReadCases(path);
}

std::string Mutated(std::string text, Random& random) {
  static constexpr std::string_view kPieces[] = {" ",
                                                 "=",
                                                 "x",
                                                 ",",
                                                 ":",
                                                 "-",
                                                 "0",
                                                 "9",
                                                 "%",
                                                 ".",
                                                 "#",
                                                 "\xff",
                                                 {"\0", 1},
                                                 " then ",
                                                 " and ",
                                                 "nan",
                                                 "inf",
                                                 "auto",
                                                 "same",
                                                 "16384",
                                                 "16777216",
                                                 "1e40",
                                                 "99999999999999999999"};
  for (uint32_t edits = 1 + random.Below(3); edits > 0; --edits)
    text.replace(random.Below(text.size() + 1), random.Below(3), random.Among(kPieces));
  return text;
}

TEST(CaseLine, NamesTheCauseOfBadInput) {
  const std::pair<const char*, const char*> lines[] = {
      {"", "empty"},
      {"maxpool", "did you mean 'max_pool'?"},
      {"zzz", "choose from"},
      {"max_pool kernal=2x2", "did you mean 'kernel'?"},
      {"max_pool \x1bM=1", "'\\x1bm'"},
      {"max_pool data=specail", "did you mean 'special'?"},
      {"max_pool type=qu8", "max_pool has no type qu8"},
      {"max_pool channels", "expected field=value"},
      {"max_pool channels=", "not a number"},
      {"max_pool channels=3a", "'3a' is not a number"},
      {"max_pool channels=0", "from 1 to 16777216"},
      {"max_pool channels=1.00000001", "not a whole number"},
      {"max_pool channels=99999999999999999999999", "not a whole number"},
      {"max_pool channels=2 channels=3", "given twice"},
      {"max_pool input=3x3x3", "expected HxW"},
      {"max_pool padding=1,1,1", "expected top,right,bottom,left"},
      {"conv type=int8", "could be qs8 or qc8 or s8"},
      {"conv type=uint8", "could be qu8 or u8"},
      {"depthwise_conv input=2x2 kernel=5x5", "lower `kernel` or `dilation`, or raise `input`"},
      {"max_pool stride=0x1", "from 1 to"},
      {"max_pool input=2x2 kernel=2x2 dilation=1x2", "3 wide, but the padded input only 2"},
      {"max_pool input=2x2 kernel=2x2 then input=1x2", "in set-up 2: the window is 2 high"},
      {"max_pool then channels=2", "cannot change after 'then'"},
      {"max_pool then then then then then then then then", "at most 8"},
      {"max_pool channels=4 input_stride=3", "the dense stride is 4"},
      {"max_pool output_min=2 output_max=1", "is above"},
      {"max_pool output_min=nan", "cannot be nan"},
      {"max_pool output_min=inf", "no output can meet"},
      {"max_pool output_max=1e39", "too large for a float"},
      {"max_pool type=u8 output_max=256", "from 0 to 255"},
      {"max_pool channels=3 input_data=1,2", "has 2 values, but the tensor has 3"},
      {"max_pool input_data=5:1", "has only 1"},
      {"max_pool channels=3 input_data=2:1,1:1", "must rise"},
      {"max_pool type=s8 input_data=0.5", "not a whole number"},
      {"fully_connected input_scale=2", "for quantized types"},
      {"fully_connected type=qu8 input_scale=0", "a scale is"},
      {"fully_connected type=qs8 input_zero_point=128", "-128 to 127"},
      {"fully_connected type=qs8 weight_zero_point=1", "weight_zero_point of qs8 is 0"},
      {"fully_connected bias=false bias_data=1", "has no bias"},
      {"conv_hwc2chw input=3x3 row_range=1,4", "outside the output's 3 rows"},
      {"max_pool input=16777216x16777216 batch=16777216 channels=16777216", "too large"},
      {"max_pool input=1x99 input_stride=268435456", "bytes that its buffers span"},
      {"depthwise_conv input=16777216x1 batch=2 border=1024,1024,1024,1024 input_stride=268435456",
       "too large"},
      {"max_pool input=1000x1000 kernel=500x500", "multiply-adds"}};
  for (const auto& line : lines) ExpectRefused([&] { ParseCase(line.first); }, line.second);
}

TEST(CaseLine, MeasuresAnyMixOfLimitsWithoutOverflow) {
  Random random(1);
  for (const Operator& op : Operators()) {
    for (int i = 0; i < 2000; ++i) {
      Case c{&op, {{}}};
      for (const Field& field : op.fields) {
        for (int slot = 0; slot < std::min(field.Slots(), kAutomaticSlot); ++slot) {
          if (field.limit >= 1024 && random.OneIn(5))
            field.Set(c.setups[0], slot, field.limit >> random.Below(2) * 6);
        }
      }
      try {
        const Case parsed = ParseCase(FormatCase(c));
        for (const Shape& shape : op.geometry(parsed.setups[0]).shapes) {
          EXPECT_GE(shape.Elements(), 0);
          EXPECT_LE(shape.Elements(), 1 << 25);
        }
      } catch (const BadInput& error) {
        ASSERT_EQ(std::string(error.what()).find(" -"), std::string::npos) << error.what();
      }
    }
  }
}

TEST(CaseLine, TakesARealLayerAndTenTimesIt) {
  const std::string layer = "depthwise_conv input=112x112 channels=96 kernel=3x3 padding=same";
  EXPECT_NO_THROW(ParseCase(layer));
  EXPECT_NO_THROW(ParseCase(layer + " batch=10"));
}

TEST(CaseLine, TheManualsExamplesPrintAsTheyAreWritten) {
  const std::string page = ReadFile("docs/cases.md");
  int examples = 0;
  for (const std::string_view line : Split(page, '\n')) {
    if (line.find(" type=") == std::string_view::npos || line.find('`') != std::string_view::npos)
      continue;
    EXPECT_EQ(FormatCase(ParseCase(line)), line);
    ++examples;
  }
  EXPECT_GE(examples, 3);
}

TEST(CaseLine, TakesDefaultsAndAnyOrder) {
  EXPECT_EQ(
      FormatCase(ParseCase("max_pool type=f32 input=1x1 kernel=1x2 dilation=2x1 padding=0,1,0,1")),
      "max_pool type=f32 kernel=1x2 dilation=2x1 padding=0,1,0,1");
  EXPECT_EQ(FormatCase(ParseCase(
                "max_pool type=s8 input=4x4 channels=3 kernel=2x2 then input=6x3 batch=2")),
            "max_pool type=s8 input=4x4 channels=3 kernel=2x2 then batch=2 input=6x3");
}

TEST(CaseLine, TakesWhatPeopleTypeAndPrintsOneForm) {
  const std::pair<const char*, std::vector<const char*>> spellings[] = {
      {"conv type=f32 input=3x3",
       {"input=3", "input=3,3", "input=3\u00d73", "input=3 \u00d7 3", "input=3 x3", "input=(3, 3)",
        "input=[3,3] type=float32"}},
      {"conv type=f32 padding=1,1,1,1", {"padding=1", "padding=1x1", "padding=(1,1)"}},
      {"conv type=f32 padding=1,2,1,2", {"padding=1x2", "padding=(1, 2)"}},
      {"conv type=f32", {"padding=0", "padding=VALID", "type=fp32", "bias=yes", "stride=1"}},
      {"conv type=f16", {"type=fp16", "type=Half", "type=float16"}},
      {"conv type=bf16 bias=false", {"type=bfloat16 bias=0"}},
      {"add type=f32 shape=2x3 shape2=3", {"shape2=(3,) shape=[2, 3]", "shape=2,3 shape2=3"}},
      {"add type=f32 shape=2 input_data=-1,2", {"shape=2\u00a0input_data=[\u22121, 2]"}}};
  for (const auto& [canonical, typed] : spellings) {
    for (const char* fields : typed)
      EXPECT_EQ(FormatCase(ParseCase(fmt::format("{} {}", Words(canonical)[0], fields))),
                canonical);
  }
}

TEST(CaseLine, EveryFloatRoundTrips) {
  Random random(2);
  Case c = ParseCase("max_pool");
  for (int i = 0; i < 20000; ++i) {
    const auto value = std::bit_cast<float>(random.Next() & (i % 8 == 0 ? 0xff800000 : ~0U));
    if (std::isnan(value)) continue;
    c.op->FindField("input_data")->ElementsOf(c.setups[0]) = Values({value});
    c.setups[0].Set(fields::kOutputMin, value);
    ASSERT_TRUE(ParseCase(FormatCase(c)) == c) << FormatCase(c);
  }
}

TEST(CaseFile, SpellingMakesNoDifference) {
  const std::string line = "max_pool type=s8 input=4x4 padding=0,1,0,1 then batch=2";
  const std::string texts[] = {
      line + "\n" + line, line + "\r\n" + line + "\r\n", line + "\r" + line,
      "\xef\xbb\xbf" + line + "\n\n \t\n# a comment\n  " + line + " # another\n",
      line + "\nMAX_POOL  Type = S8\tinput=4 X 4 padding=0, 1 , 0,1 THEN batch= 2"};
  for (const std::string& text : texts)
    EXPECT_TRUE(ReadText(text) == std::vector(2, ParseCase(line))) << text;
}

TEST(CaseFile, NamesTheCauseOfBadInput) {
  ExpectRefused([] { ReadText("max_pool\r\n\r\nmax_pool batch=0\r\n"); }, "cases.txt:3: ");
  ExpectRefused([] { ReadText("\x03\x07\x01"); }, "--raw");
  ExpectRefused([] { ReadCases("missing.txt"); }, "cannot read missing.txt");
  ExpectRefused([] { ReadCases("."); }, "directory");
}

TEST(CaseLine, MutatedTextIsACaseOrBadInput) {
  Random random(3);
  for (const Operator& op : Operators()) {
    int accepted = 0;
    for (int i = 0; i < 2000; ++i) {
      std::string text = Mutated(FormatCase(Fit(RandomCase(op, random), {})), random);
      if (i % 10 == 0) {
        for (char& c : std::span(text).subspan(random.Below(text.size())))
          c = static_cast<char>(random.Next());
      }
      Case c;
      try {
        c = ParseCase(text);
      } catch (const BadInput&) {
        continue;
      }
      ++accepted;
      ASSERT_TRUE(ParseCase(FormatCase(c)) == c) << text;
    }
    EXPECT_GT(accepted, 10) << op.name;
  }
}

TEST(Predicate, RoundTripsOnEveryTermAndSurvivesMutation) {
  Random random(4);
  for (const Operator& op : Operators()) {
    for (int i = 0; i < 30; ++i) {
      const Case c = Fit(RandomCase(op, random), {});
      const Facts facts(c, c.setups.size() - 1);
      for (const Term& term : op.terms) {
        Predicate p = {{&term, Condition::kEqual, facts[term]},
                       {&term, i % 2 == 0 ? Condition::kAtLeast : Condition::kAtMost, facts[term]}};
        if (term.is_count)
          p.push_back({&term, Condition::kUnequal, std::fmod(facts[term] + 1, 8), 8});
        const std::string text = FormatPredicate(p);
        ASSERT_TRUE(ParsePredicate(op, text) == p) << text;
        ASSERT_TRUE(Matches(p, c)) << text;
        try {
          p = ParsePredicate(op, Mutated(text, random));
        } catch (const BadInput&) {
          continue;
        }
        ASSERT_TRUE(ParsePredicate(op, FormatPredicate(p)) == p) << FormatPredicate(p);
      }
    }
  }
}

TEST(Predicate, SpeaksOfOneSetupAsTheKernelSeesIt) {
  const Case c = ParseCase(
      "max_pool input=4x4 channels=3 kernel=3x2 padding=same input_stride=3 then input=6x3 "
      "batch=2");
  const auto matches = [&](const char* text) { return Matches(ParsePredicate(*c.op, text), c); };
  for (const char* text : {"always", "dense", "padding == 1,1,1,0", "window == 6 and rows == 36",
                           "setup == 2 and growth == 1 and changed(batch) == 1", "OUTPUT.C%2==1"})
    EXPECT_TRUE(matches(text)) << text;
  for (const char* text : {"batch == 2 and input.h == 4", "kernel >= 3", "max(padding) == 0"})
    EXPECT_FALSE(matches(text)) << text;
}

TEST(Predicate, RelatesCountsToEachOther) {
  const Case c = ParseCase("max_pool batch=9 channels=4 threads=4");
  for (const auto& [text, holds] : {std::pair{"rows % threads == 1", true},
                                    {"channels % threads != 0", false},
                                    {"batch * channels * threads >= 144", true},
                                    {"batch * channels >= 37", false},
                                    {"channels >= threads", true},
                                    {"channels > threads", false}}) {
    const Predicate predicate = ParsePredicate(*c.op, text);
    EXPECT_EQ(Matches(predicate, c), holds) << text;
    EXPECT_EQ(FormatPredicate(predicate), text);
  }
  EXPECT_EQ(FormatPredicate(ParsePredicate(*c.op, "threads < rows")), "rows > threads");
  ExpectRefused([&] { ParsePredicate(*c.op, "rows % data == 0"); }, "data is not a count");
}

TEST(Predicate, NamesTheCauseOfBadInput) {
  const std::pair<const char*, const char*> texts[] = {{"chanels == 1", "did you mean 'channels'?"},
                                                       {"batch > 1", "unknown relation"},
                                                       {"batch == 1 and", "expected a condition"},
                                                       {"batch % 0 == 0", "modulus"},
                                                       {"kernel != 3", "ambiguous"},
                                                       {"kernel == 1x2x3", "one value or 2"},
                                                       {"seed % 2 == 0", "no residue"},
                                                       {"window == nan", "nan"}};
  for (const auto& text : texts)
    ExpectRefused([&] { ParsePredicate(FindOperator("max_pool"), text.first); }, text.second);
}

}  // namespace
}  // namespace lanefuzz
