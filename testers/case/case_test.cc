#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/fields.h"
#include "testers/case/validity.h"
#include "testers/operators/common.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz {
namespace {

void ForRandomCases(int count, const std::function<void(const Case&)>& visit) {
  for (const Operator& op : Operators()) {
    Random random(Hash(op.name));
    for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) visit(RandomCase(op, random));
  }
}

void ExpectFitted(const Case& c, const Domain& domain) {
  SCOPED_TRACE(FormatCase(c));
  EXPECT_NO_THROW(Validate(c));
  const CaseSize size = Measure(c);
  EXPECT_LE(size.work + 4 * size.elements + size.bytes / 8, c.op->budget << 16);
  EXPECT_EQ(FormatCase(Fit(c, domain)), FormatCase(c));
}

TEST(Fields, ATagMeansOneThingInEveryOperator) {
  std::string meanings[128];
  meanings[0] = "spare";
  meanings[fields::kThenTag] = "then";
  for (const Operator& op : Operators()) {
    std::set<std::string_view> names;
    std::set<int> tags;
    for (const Field& field : op.fields) {
      EXPECT_TRUE(names.insert(field.name).second) << field.name;
      for (int slot = 0; slot < std::max(field.Slots(), 1); ++slot) {
        EXPECT_TRUE(tags.insert(field.tag + slot).second) << op.name << " " << field.name;
        // The tag of an alignment tells the operand's position.
        if (field.tag >= fields::kFirstOwnTag || field.aspect == Field::kAlignment) continue;
        std::string& meaning = meanings[field.tag + slot];
        if (meaning.empty()) meaning = field.name;
        EXPECT_EQ(meaning, field.name);
      }
    }
  }
}

TEST(Fit, AnyBytesGiveASmallValidCaseThatFitsAsItIs) {
  ForRandomCases(1500, [](const Case& c) { ExpectFitted(Fit(c, {}), {}); });
  for (const Operator& op : Operators()) {
    for (int byte = 0; byte < 256; ++byte)
      ExpectFitted(Fit(Decode(op, std::string(2 * byte + 3, static_cast<char>(byte))), {}), {});
  }
}

TEST(Fit, TakesEveryFieldAtItsLargest) {
  for (const Operator& op : Operators()) {
    Case c{&op, {{}, {}, {}, {}}};
    for (const Field& field : op.fields) {
      if (field.fuzz_max == 0 || field.syntax == Field::kChoice) continue;
      for (int slot = 0; slot < field.NumberSlots(); ++slot) {
        for (auto& setup : c.setups) field.Set(setup, slot, field.fuzz_max);
      }
    }
    ExpectFitted(Fit(c, {}), {});
  }
}

TEST(Fit, LandsInNarrowDomains) {
  for (const Operator& op : Operators()) {
    std::string text = "dense";
    for (const std::string condition :
         {"kernel == 3x3", "stride == 2", "padding <= 1", "channels % 8 == 0",
          "input_channels == 3", "output_channels % 4 == 0", "output_min == none",
          "output_max >= 100"}) {
      if (op.FindField(condition.substr(0, condition.find(' '))) != nullptr)
        text += " and " + condition;
    }
    if (op.FindField("input_channels") != nullptr && op.FindField("weight_type") != nullptr)
      text += " and weight_type == auto";  // no block has three weights
    std::vector<const Field*> fixed;
    if (const Field* batch = op.FindField("batch")) fixed.push_back(batch);
    const Domain domain(op.types.back(), ParsePredicate(op, text), fixed);
    Random random(2);
    for (int i = 0; i < 500 && !HasFailure(); ++i) {
      const Case c = Fit(RandomCase(op, random), domain);
      EXPECT_FALSE(domain.Excludes(c)) << FormatCase(c);
      EXPECT_EQ(c.type(), op.types.back());
      ExpectFitted(c, domain);
    }
  }
}

TEST(Domain, ExcludesAnAutomaticClampThatItCannotBound) {
  const Case c = ParseCase("max_pool output_min=auto");
  EXPECT_TRUE(Domain(Type::f32, ParsePredicate(*c.op, "output_min >= 0"), {}).Excludes(c));
}

TEST(Bytes, DecodeUndoesEncode) {
  ForRandomCases(1500, [](Case c) {
    for (auto& setup : c.setups) {
      for (const Field& field : c.op->fields) {
        if (field.syntax != Field::kElements) continue;
        Elements& e = field.ElementsOf(setup);
        e.resize(std::min<size_t>(e.size(), 4));  // all that Encode keeps
      }
    }
    EXPECT_TRUE(Decode(*c.op, Encode(c)) == c) << FormatCase(Fit(c, {}));
  });
}

TEST(Bytes, SpareTagsAndPartialRecordsAreIgnored) {
  const Case c = ParseCase("max_pool channels=17 output_max=auto then batch=2");
  EXPECT_TRUE(Decode(*c.op, "\x7fspar" + Encode(c) + "\x03\x07\x03") == c);
}

TEST(Text, ParseUndoesFormat) {
  ForRandomCases(1500, [](const Case& decoded) {
    const Case c = Fit(decoded, {});
    EXPECT_TRUE(ParseCase(FormatCase(c)) == c) << FormatCase(c);
  });
}

TEST(Edited, KeepsSpelledElementsAtTheirCoordinates) {
  const Case c = ParseCase("max_pool input=2x3 input_data=1,2,3,4,5,6");
  const auto resized = [&](Size size) {
    return FormatCase(
        Edited(c, [&](Case& edited) { edited.setups[0].Set(fields::kInputSize, size); }));
  };
  EXPECT_EQ(resized({2, 2}), "max_pool type=f32 input=2x2 input_data=1,2,4,5");
  EXPECT_EQ(resized({1, 3}), "max_pool type=f32 input=1x3 input_data=1,2,3");
  EXPECT_EQ(resized({2, 4}), "max_pool type=f32 input=2x4 input_data=0:1,1:2,2:3,4:4,5:5,6:6");
}

TEST(Edited, DropsElementsThatAreSpelledForAnEmptyTensor) {
  const Case c = ParseCase("attention key_data=1 then keys=0 key_data=none");
  const Field& spelled = *c.op->FindField("key_data");
  EXPECT_TRUE(Edited(c, [&](Case& e) { spelled.Copy(e.setups[0], e.setups[1]); }) == c);
}

TEST(Edited, ResettingAnyFieldLeavesAValidCase) {
  ForRandomCases(60, [](const Case& decoded) {
    const Case c = Fit(decoded, {});
    for (const Field& field : c.op->fields) {
      const Case edited = Edited(c, [&](Case& e) {
        for (auto& setup : e.setups) field.Reset(setup);
      });
      EXPECT_NO_THROW(Validate(edited)) << field.name << " of " << FormatCase(c);
    }
  });
}

TEST(Bytes, NewFieldsCountOnlyBehindTheMarker) {
  const Case c = ParseCase("fully_connected weight_type=q4_0 input_channels=32");
  const std::string marked = Encode(c), records = marked.substr(kRecordBytes);
  ASSERT_EQ(marked, Marked(records));
  EXPECT_TRUE(Decode(*c.op, marked) == c);
  const Case old = ParseCase("fully_connected input_channels=32");
  EXPECT_TRUE(Decode(*c.op, records) == old);
  EXPECT_EQ(Encode(old).size(), kRecordBytes);
}

TEST(Validate, RefusesValuesThatNoParserSaw) {
  const Operator& op = FindOperator("depthwise_conv");
  for (const auto& [name, value] :
       {std::pair("stride", 0), {"channels", -1}, {"input_scale", -1}}) {
    Case c = ParseCase("depthwise_conv type=qu8");
    op.FindField(name)->Set(c.setups[0], 0, value);
    EXPECT_THROW(Validate(c), BadInput) << name;
  }
  EXPECT_THROW(Validate({&op, {}}), BadInput);
}

// Each is a condition under which kernels are known to go wrong. Blind draws must meet it, with no
// help from coverage or seeds.
TEST(Generator, ReachesTheTriggersOfRealFaults) {
  const std::vector<std::string> windows = {
      "window >= 51",
      "padding_covers_window == 1",
      "stride_exceeds_kernel == 1",
      "window_exceeds_input == 1 and max(dilation) >= 2",
      "input == 1x1 and window >= 2",
      "input.h >= 1000",
      "input.w >= 1000",
      "channels >= 1000",
      "kernel == 3x3 and stride == 2x2",
      "kernel == 5x5",
      "window == 1",
      "padding == 0,1,2,0",
      "padding.same == 1 and window >= 2",
      "channels % 16 == 15 and channels >= 33",
      "threads >= 3",
      "runs >= 2 and rows >= 4",
      "setup >= 3 and growth == 1",
      "setup >= 3 and growth == -1",
      "changed(batch) == 1 and changed(input) == 0 and buffers == reused",
      "input_stride >= 1 and output_batch_stride >= 1 and batch >= 2",
      "output_min == 0"};
  const std::pair<const char*, std::vector<std::string>> triggers[] = {
      {"max_pool", windows},
      {"depthwise_conv", windows},
      {"depthwise_conv", {"layout == nchw and border.auto == 1", "depth_multiplier >= 2"}},
      {"conv_hwc2chw",
       {"row_range.begin >= 1 and batch >= 2", "input_channels == 3 and kernel == 3x3"}},
      {"fully_connected",
       {"input_channels >= 4097", "input_channels >= 258 and data == extremes and type == qs8",
        "output_channels >= 1000", "rows >= 1000", "input_scale >= 1", "weight_zero_point == 255",
        "input_zero_point == -128", "output_zero_point == 127",
        "transposed_weights == true and bias == false"}}};
  for (const auto& [name, texts] : triggers) {
    const Operator& op = FindOperator(name);
    std::vector<Predicate> unmet;
    for (const std::string& text : texts) unmet.push_back(ParsePredicate(op, text));
    Random random(3);
    for (int i = 0; i < 100000 && !unmet.empty(); ++i) {
      const Case c = Fit(RandomCase(op, random), {});
      std::erase_if(unmet, [&](const Predicate& predicate) { return Matches(predicate, c); });
    }
    for (const Predicate& predicate : unmet)
      ADD_FAILURE() << name << " never had " << FormatPredicate(predicate);
  }
}

}  // namespace
}  // namespace lanefuzz
