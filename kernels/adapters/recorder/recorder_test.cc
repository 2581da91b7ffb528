#include "kernels/adapters/recorder/recorder.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

namespace lanefuzz::recorder {
namespace {

using Lines = std::vector<std::string>;

// A library with a C API.
enum Flag { kFirst = 1, kSecond = 4 };
struct Options {
  size_t count;
  double gain;
};
struct Node {
  size_t extent[2];
  void* data;
} node;
using Resize = void (*)(Node*, size_t);

int Mix(int8_t clamp, float scale, uint32_t flags) {
  return static_cast<int>(clamp * scale + flags);
}
void Open(Node** handle) { *handle = &node; }
Node* NewNode(Options options) { return &(node = {{options.count}}); }
void SetWidth(Node* n, size_t width) { n->extent[1] = width; }
void* LookUp(const char*) { return reinterpret_cast<void*>(SetWidth); }
float First(const float* values) { return values[0]; }
Flag Status() { return kFirst; }

Lines lines;
float tensor[1] = {7}, memory[1];
size_t LinesSoFar() { return lines.size(); }

class RecorderTest : public testing::Test {
 protected:
  RecorderTest() {
    lines.clear();
    Attach(&host_);
  }

  lf_host host_{
      .allocate = [](const lf_host*, const char*, size_t, size_t) -> void* { return memory; },
      .record = [](const lf_host*, lf_section, const char* line) { lines.emplace_back(line); },
      .name_pointer = [](const lf_host*, const void* p) { return p == tensor ? "input" : nullptr; },
  };
};

TEST_F(RecorderTest, SpellsNumbersAndFlags) {
  EXPECT_EQ(LF_CALL(Mix, -128, 0.5f, Term(0) | LF_NAMED(kFirst) | LF_NAMED(kSecond)), -59);
  EXPECT_EQ(lines, Lines{"Mix(-128, 0.5f, kFirst | kSecond);"});
}

TEST_F(RecorderTest, SpellsValuesExactly) {
  EXPECT_EQ(SpellList(-0.0f, std::nextafter(1.0f, 2.0f), 1e30f, -INFINITY, std::nextafter(1.0, 2)),
            "-0.0f, 1.0000001f, 1e+30f, -INFINITY, 1.0000000000000002");
  EXPECT_EQ(Spell(UINT64_C(1) << 62), "4611686018427387904");
  EXPECT_EQ(Spell("a/b.so\", \n1"), R"("a/b.so\042\054 \0121")");
}

TEST_F(RecorderTest, NamesHandlesAndBuffers) {
  auto handle = LF_VARIABLE("node", Node*);
  LF_CALL(Open, AddressOf(handle));
  LF_CALL(SetWidth, handle, 2);
  EXPECT_EQ(node.extent[1], 2);
  const auto copy = Allocate("copy", 4, 64);
  LF_CALL(memcpy, copy, tensor, 4);
  EXPECT_EQ(LF_CALL(First, copy), 7) << "void* converts as in C";
  EXPECT_EQ(lines, (Lines{"Node* node_1;", "Open(&node_1);", "SetWidth(node_1, 2);",
                          "void* memory_1 = guarded(4, 64) /* copy */;",
                          "memcpy(memory_1, input, 4);", "First(memory_1);"}));
}

TEST_F(RecorderTest, PassesStructsAssignsMembersAndCallsWhatItLookedUp) {
  const auto made = LF_KEEP("node", NewNode, LF_STRUCT(struct Options, size_t{3}, 0.1));
  Call(LF_CAST(Resize, LF_KEEP("resize", LookUp, "resize")), made, 5);
  Assign(LF_MEMBER(made, extent)[0], LF_MEMBER(made, extent)[1]);
  Assign(LF_MEMBER(made, data), static_cast<void*>(tensor));
  EXPECT_EQ(node.extent[0], 5);
  EXPECT_EQ(node.data, tensor);
  EXPECT_EQ(lines,
            (Lines{"__auto_type node_1 = NewNode((struct Options){3, 0.1});",
                   "__auto_type resize_1 = LookUp(\"resize\");", "((Resize)resize_1)(node_1, 5);",
                   "node_1->extent[0] = node_1->extent[1];", "node_1->data = input;"}));
}

TEST_F(RecorderTest, SpellsArraysInPlaceAndBreaksLongLines) {
  EXPECT_EQ(LF_CALL(First, LF_ARRAY(float, std::vector{2, 3})), 2);
  LF_CALL(First, LF_ARRAY(float, std::vector(40, 0.5f)));
  EXPECT_EQ(lines[0], "First((float[]){2, 3});");
  EXPECT_EQ(std::count(lines[1].begin(), lines[1].end(), '\n'), 2) << lines[1];
}

TEST_F(RecorderTest, MakesAndDeletesObjectsOfCxx) {
  Attach(&host_, Language::kCxx);
  {
    Owner owner;
    const auto text =
        owner.Own(LF_KEEP("text", new std::string, LF_TERM(std::abs, -2), LF_NAMED('a')));
    owner.Defer([=] { LF_METHOD(text, clear); });
    LF_METHOD(text, append, *text);
    EXPECT_EQ(*text.value, "aaaa");
  }
  EXPECT_EQ(lines, (Lines{"auto text_1 = new std::string(std::abs(-2), 'a');",
                          "text_1->append((*text_1));", "text_1->clear(); /* clean-up */",
                          "delete text_1; /* clean-up */"}));
}

TEST_F(RecorderTest, ChecksEachStatusAndDefinesTheCheckOnce) {
  EXPECT_EQ(LF_CALL(Status), kFirst);
  Call(LF_NAMED(Status));
  ASSERT_EQ(lines.size(), 3);
  EXPECT_NE(lines[0].find("#define OK("), std::string::npos);
  EXPECT_EQ(lines[2], "OK(Status());");
}

TEST_F(RecorderTest, RecordsBeforeCalling) {
  EXPECT_EQ(LF_CALL(LinesSoFar), 1);
  EXPECT_EQ(LF_KEEP("count", LinesSoFar).value, 2);
}

TEST_F(RecorderTest, OnlyCallsWhenNotRecording) {
  host_.record = nullptr;
  EXPECT_EQ(LF_CALL(Mix, 2, 3.0f, 1), 7);
  EXPECT_EQ(LF_KEEP("first", First, memory).text, "");
}

TEST_F(RecorderTest, AbortsOnAPointerThatItCannotSpell) {
  EXPECT_DEATH(LF_CALL(First, memory), "neither a term nor in a tensor");
}

}  // namespace
}  // namespace lanefuzz::recorder
