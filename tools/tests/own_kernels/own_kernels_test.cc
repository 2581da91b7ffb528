// A user's own kernels, from their source to the program's exit status and words.
#include "tools/tests/own_kernels/shell.h"

// NOLINTBEGIN(performance-inefficient-string-concatenation): each string starts a compiler
namespace own_kernels {
namespace {

// Giving up takes half a minute, which passes while the other tests run.
FILE* const hanging = Start("mkdir -p hang && cd hang && " +
                            Build("gcc", Fixture("copy") + "'-DLOAD=for (;;) pause()'") + kList);

constexpr char kLibFuzzerFlags[] = "-fsanitize-coverage=inline-8bit-counters,pc-table";
constexpr char kAflFlags[] = "-fsanitize-coverage=trace-pc-guard";

TEST(Header, KeepsItsLayoutAndSuitsEveryCompiler) {
  const string check = R"( -fsyntax-only -pedantic -Wall -Wextra -Werror -I"$R/kernels/api" )";
  for (const string compiler : {"gcc", "clang-19"})
    Expect(0, compiler + check + R"(-std=c11 "$R/kernels/api/golden/abi.c")");
  Expect(1, "gcc" + check + R"(-fshort-enums "$R/kernels/api/golden/abi.c")", "lf_type");
  Expect(0, "echo 'LF_PLUGIN(h) { lf_add_gemm(h, {}, {}, {}); }' | clang-19" + check +
                "-include lanefuzz.h -std=c++11 -xc++ -");
}

class Examples : public testing::Test {
  void SetUp() override {
    if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "the examples need AVX2";
  }

 protected:
  static void ExpectFoundAndFixed(const string& compiler, const string& name,
                                  const string& shrunk) {
    const string glue = Contents("docs/examples/" + name + "_plugin.c");
    EXPECT_LE(std::count(glue.begin(), glue.end(), '\n'), 30);
    Expect(1, Build(compiler, Example(name)) + Fuzz(2000), "MISMATCH");
    const json findings = Report()["findings"];
    ASSERT_EQ(findings.size(), 1) << findings;
    const string line = findings[0]["case"];
    EXPECT_NE((line + " ").find(shrunk + " "), string::npos) << line;

    const string repro = "lanefuzz repro --plugin my.so '" + line + "'";
    Expect(1, repro);
    Expect(0, Build(compiler, Example(name) + "-DFIXED") + repro);
    Expect(0, Fuzz(4000));
  }
};

TEST_F(Examples, ABareGemmHasItsTailBugFound) {
  ExpectFoundAndFixed("gcc", "gemm", "output_channels=3");
  const json tiles = Report()["kernels"][0]["tiles"];
  ASSERT_EQ(tiles.size(), 2);
  EXPECT_EQ(tiles[0]["size"], 4);
  EXPECT_EQ(tiles[1]["size"], 8);
}

TEST_F(Examples, ANarrowKernelHasItsTailBugFoundAndGetsMostCases) {
  ExpectFoundAndFixed("clang-19", "depthwise", "channels=24");
  const json report = Report();
  EXPECT_GE(report["cases"], 4000);
  EXPECT_GE(report["kernels"][0]["cases"], 0.9 * report["cases"].get<double>());
}

TEST_F(Examples, ABlockDotProductHasItsTailBugFound) {
  ExpectFoundAndFixed("gcc", "q4_dot", "input_channels=96");
}

TEST_F(Examples, ABlockDotProductIsHeldToItsContract) {
  const auto changed = [](const string& edit) {
    return "sed '" + edit + R"(' "$R/docs/examples/q4_dot_plugin.c" >glue.c && )" +
           Build("gcc", R"(-DFIXED -I"$R/docs/examples" glue.c "$R/docs/examples/q4_dot.c")");
  };
  Expect(0, changed("s/fully_connected/matmul/") + Fuzz(500, "--require '*'"));
  Expect(1, changed("s/q4_0\"/iq4_nl\"/") + Fuzz(200), "MISMATCH");
  Expect(2, changed("s/INPUT_Q8_0/INPUT_Q8_K/") + kList, "blocks of 256");
  Expect(2, changed("s/== q4_0/>= q4_0/") + kList, "takes one weight_type");
  Expect(2, changed("s/= q4_dot/&, .row_tile = 3/") + kList, "row_tile is 3");
}

TEST(Microkernels, PassWhenRight) {
  Expect(0, Build("gcc", Fixture("windows") + "-O2") + Fuzz(1500, "--require '*'"),
         "3 of 3 kernels");
}

TEST(Microkernels, HaveTheDriversBuffersGuarded) {
  const string repro = "lanefuzz repro --plugin my.so ";
  int stray = 0;
  for (const char* buffer : {"pointer table", "zero buffer", "packed weights"}) {
    const string flags = Fixture("windows") + "-DSTRAY=" + std::to_string(++stray);
    Expect(1, Build("gcc", flags) + repro + "conv", buffer);
    Expect(1, repro + "depthwise_conv", buffer);
    if (stray == 1) continue;
    Expect(0, Build("gcc", flags + " -DCHANGE='contract.input_slack = contract.weight_slack = 4'") +
                  repro + "conv depthwise_conv");
  }
}

TEST(Microkernels, AreRefusedWhenImpossible) {
  for (const auto& [change, cause] : std::vector<std::pair<string, string>>{
           {"igemm.row_tile = 0", "kernel 'conv': its row_tile is 0"},
           {"depthwise.channel_tile = 65", "its channel_tile is 65"},
           {"igemm.run = 0", "no run function"},
           {"depthwise.packing.pack_tile = 0", "needs both tile_bytes and pack_tile"},
           {"igemm.packing.alignment = 24", "alignment is 24"},
           {"kernel.op = \"softmax\"", "serves conv, conv_hwc2chw, deconv, not softmax"},
           {"kernel.context = host", "no context and no functions"},
           {"contract.domain = \"layout == nchw\"", "layout"}}) {
    Expect(2, Build("gcc", Fixture("windows") + "'-DCHANGE=" + change + "'") + kList, cause);
  }
}

// Without features, only edges can make an engine keep an input.
TEST(Instrumentation, FeedsItsEngine) {
  for (const auto& [engine, flags] :
       {std::pair<string, string>{"libfuzzer", kLibFuzzerFlags}, {"afl", kAflFlags}}) {
    const auto corpus_size = [&](const string& with) {
      Expect(0, Build("clang-19", Fixture("copy") + with) +
                    Fuzz(3000, "--no-features --engine " + engine));
      return std::distance(fs::directory_iterator(kScratch / "out/corpus/max_pool"), {});
    };
    const auto plain = corpus_size(""), instrumented = corpus_size(flags);
    std::printf("%s keeps %td inputs without edges, and %td with\n", engine.c_str(), plain,
                instrumented);
    EXPECT_GE(instrumented, plain + 10) << engine;
  }
}

TEST(Instrumentation, OfEitherEngineShrinksWithSanitizers) {
  for (const auto& [engine, flags] :
       {std::pair<string, string>{"libfuzzer", kLibFuzzerFlags}, {"afl", kAflFlags}}) {
    Expect(1,
           Build("clang-19", Fixture("copy") + flags +
                                 " -fsanitize=address,undefined '-DRUN=volatile char some[7]; "
                                 "some[shape[3] < 7 ? 0 : 7] = 0'") +
               Fuzz(300, "--engine " + engine),
           "SANITIZER");
    EXPECT_EQ(Report()["findings"][0]["flaky"], false);
  }
}

TEST(Instrumentation, OfAnyOtherKindIsRefusedWithTheRightFlags) {
  for (const auto& [compiler, engine, cause] : std::vector<std::array<string, 3>>{
           {string("clang-19 ") + kAflFlags, "libfuzzer", "AFL++'s edge coverage"},
           {"clang-19 -fsanitize=fuzzer-no-link", "afl", "libFuzzer's edge coverage"},
           {"clang-19 -fsanitize=memory", "libfuzzer", "MemorySanitizer"},
           {"clang-19 -fsanitize=thread", "libfuzzer", "ThreadSanitizer"},
           {"afl-clang-fast", "afl", "AFL++'s own compilers"},
           {"gcc -fsanitize=address", "libfuzzer", "GCC's AddressSanitizer"},
           {"gcc -fsanitize=undefined", "libfuzzer", "GCC's UndefinedBehaviorSanitizer"},
           {"gcc -fsanitize-coverage=trace-pc", "libfuzzer", "trace-pc coverage"},
           {"gcc --coverage", "afl", "gcov"}}) {
    const string output =
        Expect(2, Build(compiler, Fixture("copy")) + Fuzz(1, "--engine " + engine), cause);
    EXPECT_NE(output.find(kLibFuzzerFlags), string::npos) << output;
    EXPECT_NE(output.find(kAflFlags), string::npos) << output;
  }
}

TEST(Promote, WritesIntoAnotherProjectAndOverNothing) {
  const string promote = "lanefuzz promote --plugin my.so 'max_pool channels=9' ";
  Expect(2, Build("gcc", Fixture("copy") + "'-DRUN=if (count > 4) return 0'") + promote,
         "--to DIR");
  Expect(2, promote + "--to my.so/tests", "my.so is a file");
  Expect(0, promote + "--to 'new/tests here'", "ctest");
  const fs::path test = *fs::directory_iterator(kScratch / "new/tests here");
  EXPECT_TRUE(test.filename().string().starts_with("plugin_max_pool_mismatch_")) << test;
  EXPECT_NE(Contents(test).find("ExpectPass(\"copy\""), string::npos);
  EXPECT_NE(Contents(test).find(".channels = 5"), string::npos);

  Expect(0, promote + "--to 'new/tests here'", test.filename().string() + "\n");
  std::ofstream(test) << "mine";
  Expect(2, promote + "--to 'new/tests here'", "exists and differs");
  EXPECT_EQ(Contents(test), "mine");
}

TEST(Plugin, ThatEndsItsProcessInAKernelIsAFindingAndTheCampaignGoesOn) {
  for (const auto& [end, words] :
       {std::pair<string, string>{"abort()", "CRASH"}, {"exit(0)", "called exit"}}) {
    Expect(1, Build("gcc", Fixture("copy") + "'-DRUN=if (shape[3] == 3) " + end + "'") + Fuzz(1000),
           words);
    EXPECT_GE(Report()["cases"], 1000);
  }
}

TEST(Plugin, ThatIsNoneIsRefused) {
  const string source =
      R"(echo 'int lanefuzz_abi_version(void) { return 2; } void lanefuzz_plugin(void) {}' >2.c && )";
  Expect(2, "rm -f my.so; " + kList, "does not exist: my.so");
  Expect(2, "cp " + Fixture("copy") + "my.so && " + kList, "not a 64-bit shared object");
  Expect(2, "rm -f my.so; " + Build("gcc -c", Fixture("copy")) + kList,
         "not a 64-bit shared object");
  Expect(2, Build("gcc", Fixture("copy")) + "truncate -s 5000 my.so && " + kList, "cut short");
  Expect(2, Build("gcc", "-xc /dev/null") + kList, "no entry point");
  Expect(2, source + Build("gcc", "2.c") + kList, "built for ABI version 2");
}

TEST(Plugin, ThatFailsToLoadIsRefused) {
  for (const auto& [load, cause] : std::vector<std::pair<string, string>>{
           {"abort()", "Aborted"},
           {"__builtin_trap()", "Illegal instruction"},
           {"exit(0)", "exited with status 0"},
           {"void absent(void); absent()", "undefined symbol: absent"},
           {"return", "no kernels"},
           {"lf_add_kernel(host, kernel, contract)", "two kernels are named 'copy'"},
           {"kernel.op = \"maxpool\"", "did you mean 'max_pool'"},
           {"contract.cpu = \"avx9\"", "CPU feature 'avx9'"},
           {"contract.domain = \"channels >= 9 and channels <= 8\"", "no value of channels"},
           {"contract.domain = \"kernel == 3x3 and input <= 2 and padding == 0\"",
            "no valid case"}}) {
    Expect(2, Build("gcc", Fixture("copy") + "'-DLOAD=" + load + "'") + kList, cause);
  }
  Finish(hanging, 2, "hung");
}

}  // namespace
}  // namespace own_kernels
// NOLINTEND(performance-inefficient-string-concatenation)
