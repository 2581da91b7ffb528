#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/declared/declaration.h"
#include "testers/declared/expression.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr lf_operator kFilter = {
    .name = "Filter",
    .fields =
        "int n 4..9000;  INT taps 1..99;\r\n int shift -5..5; float gain -2..2; "
        "float tiny 1e-9..1; choice edge zero | repeat; int rows 1..9;",
    .operands =
        "output y[rows, (n - taps) / 2 + 1] strided; input x[rows, n] -3..3;"
        "constant q4_0 w[taps * 32]",
    .conditions = "taps <= n; n % 4 == 0",
    .work = "taps"};

TEST(Expression, FollowsPrecedenceAndRoundsDown) {
  for (const auto& [text, value] : {std::pair("2 + 3 * 4", 14),
                                    {"(2 + 3) * 4", 20},
                                    {"7 - 2 - 1", 4},
                                    {"-7 / 2", -4},
                                    {"7 % 4 == 3", 1},
                                    {"2 <= 1", 0}}) {
    EXPECT_EQ(Expression(text, {})({}), value) << text;
  }
}

TEST(Declared, AnyBytesFitToAValidCaseThatReadsBack) {
  const Operator& op = Declare(kFilter);
  Random random(1);
  std::set<double> taps;
  for (int i = 0; i < 2000; ++i) {
    const Case c = Fit(RandomCase(op, random), {});
    ASSERT_NO_THROW(Validate(c)) << FormatCase(c);
    ASSERT_TRUE(ParseCase(FormatCase(c)) == c) << FormatCase(c);
    const Case again = Decode(op, Encode(c));
    for (const char* name : {"n", "shift", "gain", "tiny", "edge"})
      ASSERT_TRUE(op.FindField(name)->Equal(again.setups[0], c.setups[0])) << name << FormatCase(c);
    taps.insert(op.FindField("taps")->Get(c.setups[0]));
  }
  EXPECT_GT(taps.size(), 30);
}

TEST(Declared, ReachesAnotherProcessAsTextAndMayReplaceABuiltInOperator) {
  const Operator& built_in = FindOperator("mul");
  Redeclare("operator\tmul\tint n 1..9\tinput a[n]; output b[n]\t\t\n");
  EXPECT_EQ(FormatCase(ParseCase("mul n=3")), "mul type=f32 n=3");
  EXPECT_NE(built_in.FindField("shape2"), nullptr);
  EXPECT_THAT(Declarations(), HasSubstr("mul\tint n 1..9"));
}

TEST(Declared, RefusalsNameTheCause) {
  constexpr const char* kOperands = "input x[n]; output y[n]";
  const struct {
    const char *fields, *operands, *cause;
  } rows[] = {{"int n 1..9; float n 0..1", kOperands, "the name 'n' is taken"},
              {"int n 1..9; int seed 1..2", kOperands, "the name 'seed' is taken"},
              {"int n 1..9", "input x[n]; output x[n]", "the name 'x' is taken"},
              {"int n 1..9; choice c a|a", kOperands, "the choice 'a' is repeated"},
              {"int n 9..1", kOperands, "the range is empty"},
              {"int n", kOperands, "expected a range"},
              {"integer n 1..9", kOperands, "kind of field"},
              {"int n 1..9", "input x[n - 2]; output y[n]", "with n=1 of x is -1"},
              {"int n 1..9", "input x[5 - n]; output y[n]", "with n=9 of x is -4"},
              {"int n 1..9", "input x[n / 0]; output y[n]", "is nan"},
              {"int n 1..9", "input x[n * 99999999999, 99999999999]; output y[n]", "too large"},
              {"int n 1..9", "input q4_0 x[n]; output y[n]", "multiple of 32"},
              {"int n 1..9", "input x[m]; output y[n]", "unknown int field 'm'"},
              {"int n 1..9", "input f33 x[n]; output y[n]", "unknown format 'f33'"},
              {"int n 1..9", "input x[n]", "needs an input and an output"}};
  for (const auto& row : rows) {
    EXPECT_THAT(
        [&] {
          Declare(lf_operator{.name = "bad", .fields = row.fields, .operands = row.operands});
        },
        ThrowsMessage<BadInput>(HasSubstr(row.cause)));
  }
}

TEST(Declared, DamagedDeclarationsAreRefusedOrWork) {
  Random random(2);
  const std::string_view symbols = "0123456789[](),;.|-*/% n";
  int accepted = 0;
  for (int i = 0; i < 1500; ++i) {
    std::string parts[] = {"int n 4..900; int k 1..9; float g -2..2; choice e a|b",
                           "input x[k, n] strided -3..3; output y[(n - k) / 2 + 1]", "k <= n"};
    for (int edits = 1 + i % 2; edits > 0; --edits)
      random.Among(random.Among(parts)) = random.Among(symbols);
    std::optional<Operator> op;
    try {
      op = ParseOperator("damaged", parts[0], parts[1], parts[2], "");
    } catch (const BadInput&) {
      continue;
    }
    ++accepted;
    for (int draw = 0; draw < 20; ++draw)
      ASSERT_NO_THROW(Validate(Fit(RandomCase(*op, random), {})))
          << parts[0] << parts[1] << parts[2];
  }
  EXPECT_GT(accepted, 30);
}

}  // namespace
}  // namespace lanefuzz
