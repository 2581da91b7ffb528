#include "fuzz/triage/known_bugs.h"

#include <gtest/gtest.h>

#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

std::string Golden() { return ReadFile("fuzz/triage/golden/known_bugs.txt"); }

std::string Reprinted(std::string_view text) {
  std::string printed;
  for (const KnownBug& bug : ParseKnownBugs(text, "bugs.txt")) printed += FormatKnownBug(bug);
  return printed;
}

TEST(KnownBugs, ReadTheSameHoweverTheyWereSaved) {
  const std::pair<const char*, const char*> changes[] = {{"bug", "bug"},
                                                         {"\n", "\r\n"},
                                                         {"\n", "  # note\n\n"},
                                                         {"  ", "\t"},
                                                         {"  kinds    mismatch", "KINDS Mismatch"}};
  for (const auto& [from, to] : changes)
    EXPECT_EQ(Reprinted(Replaced(Golden(), from, to)), Golden()) << to;
}

TEST(KnownBugs, ReadListsPathsAndCitationsAsPeopleTypeThem) {
  const KnownBug bug = ParseKnownBugs(
      "bug #7\nbackend ./build/My.so\nlibrary C# 1 # mine\nkernels f32-*, \"qs8-*\",'u8-*'\n"
      "kinds crash, hang #both\ncase max_pool\nwhen always\nsays check #3 #mine\n"
      "cause see report #12 on #include # mine",
      "")[0];
  EXPECT_EQ(bug.name, "#7");
  EXPECT_EQ(bug.backend, "my.so");
  EXPECT_EQ(bug.library, "C# 1");
  EXPECT_EQ(bug.scope.kernels, (std::vector<std::string>{"f32-*", "qs8-*", "u8-*"}));
  EXPECT_EQ(bug.scope.kinds.Names().size(), 2);
  EXPECT_EQ(bug.scope.says, "check #3");
  EXPECT_EQ(bug.cause, "see report #12 on #include");
}

TEST(KnownBugs, CoverOnlyWhatEveryLineAllows) {
  const Scope scope = ParseKnownBugs(Golden(), "")[0].scope;
  const Case inside = ParseCase("max_pool kernel=4x3 input=4x3");
  const Verdict read{Kind::kBadRead, "read past the end of Input"};
  EXPECT_TRUE(scope.Covers({"f32-x", inside, read}));
  EXPECT_FALSE(scope.Covers({"f16-x", inside, read}));
  EXPECT_FALSE(scope.Covers({"f32-x", ParseCase("max_pool channels=17"), read}));
  EXPECT_FALSE(scope.Covers({"f32-x", inside, {Kind::kBadWrite, read.summary}}));
  EXPECT_FALSE(scope.Covers({"f32-x", inside, {Kind::kBadRead, "read past the end of bias"}}));

  const KnownBug ties = ParseKnownBugs(Golden(), "")[1];
  EXPECT_TRUE(ties.scope.Covers({"k", ties.c, {.kind = Kind::kMismatch, .slight = true}}));
  EXPECT_FALSE(ties.scope.Covers({"k", ties.c, {Kind::kMismatch}}));
}

constexpr char kCatalogue[] = R"(
bug tail
  backend  a
  library  A 1
  kernels  *
  kinds    crash
  case     max_pool channels=3
  when     channels == 3
  seldom   channels >= 100
  symptom  call=run
  class    Extreme
  cause    two
  cause    lines
bug tail
  backend  a
  library  A 1
  kernels  *
  kinds    crash
  case     avg_pool
  when     always
bug other
  backend  b
  case     convert output_type=its_own_format
)";

TEST(KnownBugs, TakeTheirWordsFromTheFirstEntryOfTheirName) {
  const std::vector<KnownBug> bugs = ParseKnownBugs(kCatalogue, "", "a");
  ASSERT_EQ(bugs.size(), 2);
  EXPECT_EQ(bugs[1].bug_class, "extreme");
  EXPECT_EQ(bugs[1].cause, "two lines");
  EXPECT_THROW(ParseKnownBugs(kCatalogue, ""), BadInput);
  EXPECT_THROW(ParseKnownBugs(Replaced(kCatalogue, "Extreme", "grave"), "", "a"), BadInput);
}

TEST(KnownBugs, CoverWhatSeldomFailsByItsSymptomAndDoNotAvoidIt) {
  const KnownBug parsed = ParseKnownBugs(kCatalogue, "", "a")[0];
  const Scope scope = ParseKnownBugs(FormatKnownBug(parsed), "")[0].scope;
  const Case c = ParseCase("max_pool channels=100");
  EXPECT_FALSE(scope.HasCase(c));
  EXPECT_TRUE(scope.Covers({"k", c, Failed(Kind::kCrash, {.call = "run"})}));
  EXPECT_FALSE(scope.Covers({"k", c, Failed(Kind::kCrash, {.call = "plan"})}));
  EXPECT_THROW(ParseKnownBugs(Replaced(kCatalogue, "symptom  call=run", "seldom always"), "", "a"),
               BadInput);
}

TEST(KnownBugs, MatchTheSymptomsPartsWhateverTheTextSays) {
  const auto covers = [](const std::string& pattern, const Symptom& symptom) {
    const std::string text =
        Replaced(Golden(), "says     past the end of Input", "symptom " + pattern);
    return ParseKnownBugs(Reprinted(text), "")[0].scope.HasSymptom(
        {.kind = Kind::kCrash, .symptom = symptom});
  };
  EXPECT_TRUE(covers("Side=After  buffer=in*", {"input", Side::kAfter}));
  EXPECT_FALSE(covers("side=after buffer=input", {"input2", Side::kAfter}));
  EXPECT_FALSE(covers("side=after\nsymptom buffer=input", {"input", Side::kBefore}));
  EXPECT_FALSE(covers("function=*", {}));
  EXPECT_TRUE(covers("register=r15", {.registers = {"rbx", "r15"}}));
  EXPECT_TRUE(covers("message=*n == 0* call=run", {.call = "run", .message = "`n == 0' failed"}));
  EXPECT_FALSE(covers("value=nan", {.value = WrongValue::kUnwritten}));
}

TEST(KnownBugs, AStrayAccessWithASymptomCoversTheCrashThatEndsIt) {
  const auto covers = [](const std::string& more, const Symptom& symptom) {
    return ParseKnownBugs(
               "bug b\nbackend x\nlibrary x\nkernels *\nkinds bad_read\ncase max_pool\nwhen "
               "always\n" +
                   more,
               "")[0]
        .scope.HasSymptom({.kind = Kind::kCrash, .symptom = symptom});
  };
  EXPECT_TRUE(covers("symptom buffer=input", {"input", Side::kAfter}));
  EXPECT_FALSE(covers("symptom buffer=input", {"output", Side::kAfter}));
  EXPECT_FALSE(covers("symptom call=run", {.call = "run"}));
  EXPECT_FALSE(covers("", {"input", Side::kAfter}));
}

TEST(KnownBugs, ErrorsNameTheirCause) {
  const std::tuple<const char*, const char*, const char*> mistakes[] = {
      {"bad_read", "bad_reed", "did you mean 'bad_read'"},
      {"when     window", "when     windw", "bugs.txt:8"},
      {"says  ", "symptom", "reads like 'side=after"},
      {"says  ", "symptom bufer=input", "did you mean 'buffer'"},
      {"says  ", "symptom side=aftr message=", "did you mean 'after'"},
      {"when     window", "when     batch == 2 or window", "two `when` lines"},
      {"  cause", "  casue", "unknown key 'casue'"},
      {"  when     always\n", "", "bug 'ties' needs"},
      {"rounding", "crash rounding", "beside another kind"},
      {"bug tail\n", "", "starts with 'bug NAME'"},
  };
  for (const auto& [from, to, message] : mistakes) {
    try {
      Reprinted(Replaced(Golden(), from, to));
      ADD_FAILURE() << "accepted: " << to;
    } catch (const BadInput& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

TEST(KnownBugs, AreForTheirSuitesAndVersions) {
  const auto with = [](const std::string& lines) {
    return ParseKnownBugs(Reprinted(Golden() + lines), "bugs.txt").back();
  };
  const KnownBug plain = with(""), newer = with("Suite Trixie forky\r\nversions 3.7.* 3.13\n");
  EXPECT_TRUE(plain.IsIn("bookworm", "2.6.3"));
  EXPECT_FALSE(plain.IsIn("trixie", "3.7.2"));
  EXPECT_TRUE(plain.IsIn("", "3.13"));
  EXPECT_FALSE(newer.IsIn("bookworm", "2.6.3"));
  EXPECT_TRUE(newer.IsIn("trixie", "3.7.2"));
  EXPECT_TRUE(newer.IsIn("forky", "4.0"));
  EXPECT_TRUE(newer.IsIn("", "3.13"));
  EXPECT_FALSE(newer.IsIn("", "3.14"));
}

TEST(KnownBugs, DamagedTextIsRefusedOrRoundTrips) {
  Random random(1);
  int accepted = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string text = Golden(), printed;
    random.Among(text) = random.Among(text);
    text.erase(random.Below(text.size()), random.Below(4));
    try {
      printed = Reprinted(text);
    } catch (const BadInput&) {
      continue;
    }
    EXPECT_EQ(Reprinted(printed), printed);
    ++accepted;
  }
  EXPECT_GT(accepted, 10);
}

}  // namespace
}  // namespace lanefuzz
