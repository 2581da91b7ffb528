// Operators and formats that a plug-in declares.

#include "tools/tests/own_kernels/shell.h"

// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace own_kernels {
namespace {

string LayerNorm(const string& flags) {
  return Build("gcc", "-Wno-unused-parameter " + flags + " " + Example("layer_norm") + "-lm");
}
string Blur(const string& macro = "") { return Build("gcc", "-O2 " + Fixture("blur") + macro); }
const string kRepro = "lanefuzz repro --plugin my.so ";

TEST(OwnOperator, ExampleHasOneBugWhichBothEnginesFind) {
  for (const string engine : {"libfuzzer", "afl"}) {
    Expect(1, LayerNorm("") + Fuzz(2000, "--engine " + engine), "layer_norm type=f32 channels=5'");
    EXPECT_EQ(Report()["findings"].size(), 1);
  }
  Expect(1, kRepro + "'layer_norm channels=5' --dump dump", "y[4] = ");
  Expect(1, kRepro + "dump/case.txt", "y[4] = ");
  Expect(0, kRepro + "'layer_norm channels=8 epsilon=0.001'");
  Expect(2, kRepro + "'layer_norm epsilon=1'", "is not from 1e-06 to 0.01");
  Expect(0, "lanefuzz promote --plugin my.so 'layer_norm channels=77' --to own && cat own/*",
         R"("layer_norm type=f32 channels=5")");
  Expect(0, R"(printf 'bug tail\nbackend my.so\nlibrary none\nkernels *\nkinds mismatch\n)"
            R"(case layer_norm channels=5\nwhen channels %% 4 != 0\n' >known && )" +
                Fuzz(1000, "--known known"));
  Expect(0, LayerNorm("-DFIXED") + Fuzz(20000, "--require '*'"));
}

TEST(OwnOperator, ImageFilterMustEqualItsScalarCodeInEveryOutput) {
  Expect(0, Blur() + Fuzz(5000, "--require '*'"));
  Expect(1, Blur("'-DVECTOR=_mm_avg_epu8(a, a)'") + Fuzz(1000), "blur type=f32 width=17'");
  Expect(1, Blur("'-DSUM=sum + (y == 2)'") + Fuzz(1000), "sums[2] = ");
  Expect(2, kRepro + "'blur width=4 reach=4'", "'reach < width' with reach=4 width=4");
}

TEST(OwnOperator, AReferenceThatGoesWrongTakesTheBlame) {
  for (const auto& [fault, words] : std::vector<std::pair<string, string>>{
           {"abort()", "CRASH the reference of blur"},
           {"for (volatile int i = 1; i;) continue", "HANG the reference of blur"},
           {"row(call, \"image\", 1)[0] = 1", "BAD_WRITE the reference of blur"}}) {
    Expect(1, Blur("'-DREFERENCE=" + fault + "'") + kRepro + "blur", words);
  }
}

TEST(OwnOperator, ABadDeclarationIsRefused) {
  for (const auto& [load, cause] : std::vector<std::pair<string, string>>{
           {"lf_add_operator(host, op)", "two operators are named 'blur'"},
           {"op.conditions = 0", "must be at least 1"},
           {"op.same_as = 0", "either `reference` or `same_as`"},
           {"struct { lf_operator op; int more; } newer; newer.op = op; newer.more = 1; "
            "newer.op.struct_size = sizeof newer; host->add_operator(host, &newer.op)",
            "does not know"}}) {
    Expect(2, Blur("'-DLOAD=" + load + "'") + kList, cause);
  }
}

TEST(OwnFormat, ServesAsTheWeightsOfABuiltInOperator) {
  Expect(0, Build("gcc", Fixture("nibbles")) + Fuzz(3000, "--require '*'"));
  Expect(1, Build("gcc", Fixture("nibbles") + "-DBLOCK=0") + Fuzz(1000),
         "weight_type=nibbles input_channels=16 bias=false'");
}

TEST(ReleasedHeader, ItsPluginsStillRun) {
  const string old = R"(gcc -shared -fPIC -I"$R/kernels/api/golden/v1" -o my.so )";
  for (const string name : {"gemm", "depthwise"}) {
    Expect(1, old + Example(name) + "&& " + Fuzz(1500), "MISMATCH");
    Expect(0, old + Example(name) + "-DFIXED && " + Fuzz(1500, "--require '*'"));
  }
}

}  // namespace
}  // namespace own_kernels
// NOLINTEND(performance-inefficient-string-concatenation)
