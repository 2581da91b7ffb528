// The command line: its exit codes, what it prints, and the tests that it writes.

#include <nlohmann/json.hpp>

#include "fuzz/campaign/files.h"
#include "testers/case/bytes.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {
namespace fs = std::filesystem;
using nlohmann::json;

std::string LastLine(const std::string& text) {
  return std::string(Split(Trimmed(text), '\n').back());
}

class CommandsTest : public ProgramTest {
 protected:
  // Compares the test that `promote` writes with one of those that `promoted` is built from.
  void ExpectPromotes(const Strings& arguments, const std::string& golden,
                      const Strings& variables = {}) {
    const Result result = Run(Strings{"promote"} + arguments, variables);
    ASSERT_TRUE(Exits(0, result));
    const std::vector<fs::path> files = FilesBelow(Path("corpus/regressions"));
    ASSERT_EQ(files.size(), 1U);
    EXPECT_TRUE(Contains(result.out, "corpus/regressions/" + files[0].filename().string()));
    EXPECT_EQ(LastLine(result.out), "//corpus/regressions:" + files[0].stem().string());
    EXPECT_EQ(ReadFile(files[0]), ReadFile(Built("tools/tests/golden/" + golden)));
    fs::remove(files[0]);
  }

  Result RunPromoted(const std::string& filter, const std::string& plugin,
                     const Strings& variables = {}) {
    // It must not take itself for this test's shard.
    return Finish(*StartProgram(
        Strings{"-i", "LANEFUZZ_WORKER=" + Built("testers/worker/worker"),
                "LANEFUZZ_PLUGIN=" + Built(plugin)} +
        variables + Strings{Built("tools/tests/promoted"), "--gtest_filter=" + filter}));
  }
};

TEST_F(CommandsTest, BadInputExits2AndNamesTheCause) {
  Write("bytes", Encode(ParseCase("max_pool channels=5")));
  Write("two.txt", "max_pool\nmax_pool channels=2\n");
  Write("typo.txt", "max_pool\n\nmax_pool chanels=2\n");
  Write("empty.txt", "# nothing\n");
  const std::pair<Strings, std::string> inputs[] = {
      {{"repro", "max_pol"}, "max_pool"},
      {{"fuzz", "--op", "maxpool"}, "max_pool"},
      {{"repro", "max_pool kernal=2x2"}, "'kernel'"},
      {{"repro", "max_pool input=2y2"}, "2y2"},
      {{"repro", "max_pool input=2x2 kernel=3x3"}, "the window is 3 high"},
      {{"repro", "max_pool input=100000x100000 channels=100000"}, "limit"},
      {{"repro", "missing.txt"}, "missing.txt"},
      {{"repro", "typo.txt"}, "typo.txt:3"},
      {{"repro", "empty.txt"}, "no case"},
      {{"repro", "bytes"}, "--raw"},
      {{"repro", "--raw", "pool", "bytes"}, "pool"},
      {{"minimize", "two.txt"}, "2 cases"},
      {{"minimize", "max_pool"}, "does not fail"},
      {{"promote", "max_pool"}, "--passing"},
      {{"promote", "--expected", "max_pool"}, "outside library"},
      {{"fuzz", "--engine", "honggfuzz"}, "honggfuzz"},
      {{"fuzz", "--time", "0"}, "--time"},
      {{"fuzz", "--time", "nan"}, "--time"},
      {{"fuzz", "--time", "10km"}, "unit"},
      {{"fuzz", "--time", "30000h"}, "not in range"},
      {{"fuzz", "--runs", "-1"}, "--runs"},
      {{"fuzz", "--jobs", "0"}, "--jobs"},
      {{"fuzz", "--seed", "x"}, "--seed"},
      {{"fuzz", "--known", "typo.txt"}, "typo.txt:1"},
      {{"fuzz", "--plugin", "two.txt"}, "two.txt"},
      {{"fuzz", "--backend", "cuda"}, "cuda"},
      {{}, "subcommand"},
  };
  for (const auto& [arguments, cause] : inputs) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const Result result = Run(arguments);
    EXPECT_TRUE(Exits(2, result));
    EXPECT_TRUE(Contains(result.err, cause));
  }
  EXPECT_FALSE(fs::exists(Path("lanefuzz-out")));
}

TEST_F(CommandsTest, ARunInWhichNothingOrARequiredKernelDidNotRunExits3) {
  const Strings fuzz = {"fuzz", "--runs", "300", "--jobs", "1", "--seed", "1"};
  EXPECT_TRUE(Exits(3, Run(fuzz + Faulty("none"))));
  EXPECT_TRUE(Exits(3, Run(fuzz + Faulty("stall-add"))));
  EXPECT_TRUE(Exits(0, Run(fuzz + Faulty("good-*") + Strings{"--require", "good-u8"})));
  EXPECT_TRUE(Exits(3, Run(fuzz + Faulty("good-*") + Strings{"--require", "best-*"})));
  const Result skipped =
      Run(fuzz + Faulty("stall-*") + Strings{"--require", "*-add"}, {"FAULTS_FIXED=1"});
  EXPECT_TRUE(Exits(3, skipped));
  EXPECT_TRUE(Contains(skipped.err, "not today"));

  EXPECT_TRUE(Exits(3, Run(Strings{"repro", "add"} + Faulty("*"))));
  EXPECT_TRUE(Exits(3, Run(Strings{"minimize", "mul"} + Faulty("*"))));
  EXPECT_TRUE(Exits(3, Run(Strings{"minimize", "max_pool", "--require", "best-*"} + Faulty("*"))));
  EXPECT_TRUE(Exits(3, Run(Strings{"list", "--require", "best-*"} + Faulty("*"))));
  const Strings weak = {"repro", "max_pool channels=9 output_min=100 output_max=101"};
  EXPECT_TRUE(Exits(0, Run(weak + Faulty("good-*"))));
  EXPECT_TRUE(Exits(3, Run(weak + Faulty("good-*") + Strings{"--require", "good-f32"})));
}

TEST_F(CommandsTest, ALeadingZeroIsNotOctal) {
  const Result result = Run(Strings{"fuzz", "--runs", "0100", "--jobs", "1"} + Faulty("good-f32"));
  EXPECT_TRUE(Contains(result.out, "100 cases in"));
}

TEST_F(CommandsTest, APrefixWithoutTheLibraryIsRefused) {
  const Result result = Run({"list", "--backend", "onednn", "--library-prefix", "."});
  EXPECT_TRUE(Exits(2, result));
  EXPECT_TRUE(Contains(result.err, "libdnnl.so"));
}

TEST_F(CommandsTest, ItsOwnFailureExits4) {
  EXPECT_TRUE(Exits(4, Run({"list"}, {"LANEFUZZ_BUILT=nowhere"})));
  const Result result =
      Run(Strings{"fuzz", "--engine", "afl"} + Faulty("good-*", "afl"), {"PATH=nowhere"});
  EXPECT_TRUE(Exits(4, result));
  EXPECT_TRUE(Contains(result.err, "afl-fuzz"));
}

TEST_F(CommandsTest, ListGivesJson) {
  const Result result = Run({"list", "--json"});
  ASSERT_TRUE(Exits(0, result));
  const json list = json::parse(result.out);
  EXPECT_FALSE(list.at("operators").at(0).at("fields").empty());
  const json& kernel = list.at("kernels").at(0);
  EXPECT_EQ(kernel.at("backend"), "builtin");
  EXPECT_TRUE(Contains(kernel.at("name"), kernel.at("isa")));
  EXPECT_TRUE(kernel.at("contract").is_object());
}

TEST_F(CommandsTest, ATimedRunWritesTheReportThatScriptsRead) {
  const Result result = Run(Strings{"fuzz", "--time", "0.3", "--out", "out"} + Faulty("always"));
  ASSERT_TRUE(Exits(1, result));
  const json report = json::parse(ReadFile(Path("out/report.json")));
  EXPECT_GT(report.at("cases"), 0);
  EXPECT_GT(report.at("seconds"), 0);
  EXPECT_EQ(report.at("kernels").at(0).at("name"), "always");
  EXPECT_TRUE(report.at("kernels").at(0).at("cases").is_number());
  const json& finding = report.at("findings").at(0);
  EXPECT_TRUE(Contains(result.out, finding.at("id")));
  EXPECT_EQ(finding.at("op"), "max_pool");
  EXPECT_EQ(finding.at("kind"), "crash");
  EXPECT_TRUE(Exits(1, Run(Strings{"repro", finding.at("case")} + Faulty(finding.at("kernel")))));
}

TEST_F(CommandsTest, ARealLayerIsWithinTheLimit) {
  EXPECT_TRUE(Exits(0, Run({"repro", "--kernel", "f32-*-scalar",
                            "depthwise_conv input=112x112 channels=96 kernel=3x3 padding=same"})));
}

TEST_F(CommandsTest, MinimizePrintsTheCaseLastFromALineAFileOrBytes) {
  const std::string line = "max_pool batch=2 input=5x7 channels=23 kernel=2x3 then input=4x4";
  Write("case.txt", "# from a report\r\n\r\n  " + line + "\r\n");
  Write("bytes", Encode(ParseCase(line)));
  for (const Strings& input : {Strings{line}, {"case.txt"}, {"--raw", "max_pool", "bytes"}}) {
    const Result result = Run(Strings{"minimize"} + input + Faulty("abort"));
    ASSERT_TRUE(Exits(0, result));
    EXPECT_EQ(ParseCase(LastLine(result.out)), ParseCase("max_pool channels=5")) << result.out;
  }
}

TEST_F(CommandsTest, ReproRunsFoldersOfTextOrBytes) {
  Write("text/a.txt", "max_pool channels=2\n");
  Write("bytes/a", Encode(ParseCase("max_pool channels=2")));
  const Strings text = Strings{"repro", "text"} + Faulty("write");
  const Strings bytes = Strings{"repro", "--raw", "max_pool", "bytes"} + Faulty("write");
  EXPECT_TRUE(Exits(0, Run(text)));
  EXPECT_TRUE(Exits(0, Run(bytes)));
  Write("text/b.txt", "max_pool channels=6\n");
  Write("bytes/b", Encode(ParseCase("max_pool channels=6")));
  EXPECT_TRUE(Exits(1, Run(text)));
  EXPECT_TRUE(Exits(1, Run(bytes)));
}

TEST_F(CommandsTest, PromoteWritesEveryKindOfFieldAsATestThatPasses) {
  const std::pair<std::string, std::string> cases[] = {
      {"quantized.cc",
       "depthwise_conv type=qu8 input=2x1 channels=2 kernel=2x1 padding=same bias=false "
       "layout=nhwc border=1,0,0,2 input_zero_point=3 input_scale=0.1 output_min=auto "
       "output_max=200 data=extremes weight_data=1,2,3,255 then batch=2 input=3x1 buffers=reused"},
      {"rows.cc",
       "conv_hwc2chw input=8x8 input_channels=3 kernel=3x3 stride=2x2 padding=1,1,1,1 "
       "row_range=1,3 output_max=0.75 input_data=0:nan,1:-inf,2:-0,3:1e-40,4:3.4e38"},
      {"extents.cc", "add shape=2x1x3 shape2=3 in_place=input"},
  };
  for (const auto& [golden, line] : cases)
    ExpectPromotes({"--passing", "--kernel", "*-scalar", line}, golden);
  const Result result = RunPromoted("-MaxPool*", "kernels/builtin/builtin.libfuzzer.so");
  EXPECT_TRUE(Exits(0, result));
  for (const char* suite : {"DepthwiseConv", "ConvHwc2chw", "Add"})
    EXPECT_TRUE(Contains(result.out, std::string("OK ] ") + suite));
}

TEST_F(CommandsTest, APromotedBugFailsUntilItIsFixedAndAnExpectedOneFromThenOn) {
  // The faulty kernels stand in for an outside library.
  const std::string plugin = "tools/tests/faulty.libfuzzer.so";
  fs::create_directories(Path("built/kernels/adapters/xnnpack"));
  fs::create_symlink(Built(plugin), Path("built/kernels/adapters/xnnpack/xnnpack.so"));
  fs::create_symlink(Built("testers"), Path("built/testers"));
  const Strings built = {"LANEFUZZ_BUILT=built"};
  const Strings bug = {"max_pool channels=9", "--backend", "xnnpack", "--kernel"};
  ExpectPromotes(bug + Strings{"abort"}, "failing.cc", built);
  ExpectPromotes(bug + Strings{"exit", "--expected"}, "expected.cc", built);
  EXPECT_TRUE(Exits(2, Run(Strings{"promote"} + bug + Strings{"abort", "--passing"}, built)));

  EXPECT_TRUE(Exits(1, RunPromoted("*OnAbort", plugin)));
  EXPECT_TRUE(Exits(0, RunPromoted("*OnAbort", plugin, {"FAULTS_FIXED=1"})));
  EXPECT_TRUE(Exits(0, RunPromoted("*OnExit", plugin)));
  EXPECT_TRUE(Exits(1, RunPromoted("*OnExit", plugin, {"FAULTS_FIXED=1"})));
  const Result gone = RunPromoted("*OnAbort", "kernels/builtin/builtin.libfuzzer.so");
  EXPECT_TRUE(Exits(1, gone));
  EXPECT_TRUE(Contains(gone.out, "there is no kernel"));
}

}  // namespace
}  // namespace lanefuzz
