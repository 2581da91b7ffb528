#include "kernels/adapters/recorder/recorder.h"

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/adapters/recorder/terms.h"

namespace lanefuzz::recorder {
namespace {

using Lines = std::vector<std::string>;

Lines lines;
float buffer[4];
int object;
constexpr size_t kShape[] = {2, 3};
enum Flag { kFirst = 1, kSecond = 4 };

int Open(int** handle) { return *handle = &object, 0; }
int* Borrow() { return &object; }
void Use(const void*, const void*) {}
int Mix(int8_t clamp, float scale, uint32_t flags) {
  return static_cast<int>(clamp * scale + flags);
}
size_t Second(const size_t* shape) { return shape[1]; }
Flag Status() { return kFirst; }
size_t LinesSoFar() { return lines.size(); }

class RecorderTest : public testing::Test {
 protected:
  RecorderTest() {
    lines.clear();
    Attach(&host_);
  }

  lf_host host_{
      .allocate = [](const lf_host*, const char*, size_t, size_t) -> void* { return &object; },
      .record = [](const lf_host*, lf_section, const char* line) { lines.emplace_back(line); },
      .name_pointer = [](const lf_host*, const void* p) { return p == buffer ? "input" : nullptr; },
  };
};

TEST_F(RecorderTest, ConvertsAndSpellsScalars) {
  EXPECT_EQ(LF_FUNCTION(Mix)({-128.0f, 0.5f, LF_CONSTANT(kFirst) | 0 | LF_CONSTANT(kSecond)}), -59);
  EXPECT_EQ(lines, Lines{"Mix(-128.0f, 0.5f, kFirst | kSecond);"});
}

TEST_F(RecorderTest, MakesAndSpellsTheCallsOfObjects) {
  {
    Owner owner;
    const auto text = owner.Own(
        LF_KEEP("text", new std::string, LF_TERM(Second, LF_NAMED(kShape)), LF_NAMED('a')));
    LF_METHOD(text, append, Dereference(text));
    LF_CALL(Use, buffer, text);
    EXPECT_EQ(*text.value, "aaaaaa");
    EXPECT_EQ(LF_KEEP("count", LinesSoFar).value, 4) << "a call is recorded before it is made";
  }
  EXPECT_EQ(lines, (Lines{"auto text_1 = new std::string(Second(kShape), 'a');",
                          "text_1->append(*text_1);", "Use(input, text_1);",
                          "auto count_1 = LinesSoFar();", "delete text_1;"}));
}

TEST_F(RecorderTest, SpellsFloatsExactly) {
  EXPECT_EQ(Argument(-0.0f).text(), "-0.0f");
  EXPECT_EQ(Argument(std::nextafter(1.0f, 2.0f)).text(), "1.0000001f");
  EXPECT_EQ(Argument(1e30f).text(), "1e+30f");
  EXPECT_EQ(Argument(-INFINITY).text(), "-INFINITY");
}

TEST_F(RecorderTest, NamesHandlesAndBuffers) {
  int* handle = nullptr;
  LF_FUNCTION(Open)({Argument::Out("int*", "handle", &handle)});
  LF_FUNCTION(Use)({handle, buffer});
  LF_FUNCTION(Use)({LF_FUNCTION(Borrow).Keep<int*>("int*", "handle", {}), nullptr});
  LF_FUNCTION(Use)({Allocate("copy", 4, 64), nullptr});
  EXPECT_EQ(lines, (Lines{"int* handle_1;", "Open(&handle_1);", "Use(handle_1, input);",
                          "int* handle_2 = Borrow();", "Use(handle_2, NULL);",
                          "void* memory_1 = guarded(4, 64); /* copy */", "Use(memory_1, NULL);"}));
}

TEST_F(RecorderTest, SpellsArraysInPlace) {
  const size_t shape[] = {2, 3};
  EXPECT_EQ(LF_FUNCTION(Second)({Argument::Array<size_t>("size_t[]", shape)}), 3);
  EXPECT_EQ(lines, Lines{"Second((size_t[]){2, 3});"});
}

TEST_F(RecorderTest, ChecksEachStatusAndDefinesTheCheckOnce) {
  EXPECT_EQ(LF_FUNCTION(Status)({}), kFirst);
  LF_FUNCTION(Status)({});
  ASSERT_EQ(lines.size(), 3);
  EXPECT_NE(lines[0].find("#define OK("), std::string::npos);
  EXPECT_EQ(lines[2], "OK(Status());");
}

TEST_F(RecorderTest, RecordsBeforeCalling) { EXPECT_EQ(LF_FUNCTION(LinesSoFar)({}), 1); }

TEST_F(RecorderTest, OnlyCallsWhenNotRecording) {
  host_.record = nullptr;
  EXPECT_EQ(LF_FUNCTION(Mix)({2, 3.0f, 1}), 7);
  EXPECT_EQ(Argument(&object).text(), "");
}

TEST_F(RecorderTest, AbortsOnAnAdaptersMistakes) {
  EXPECT_DEATH(LF_FUNCTION(Mix)({1}), "Mix: called with the wrong number");
  EXPECT_DEATH(LF_FUNCTION(Use)({&object, nullptr}), "points to nothing recorded");
}

}  // namespace
}  // namespace lanefuzz::recorder
