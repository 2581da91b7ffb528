// `lanefuzz accuracy`.

#include "tools/tests/own_kernels/shell.h"

// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace own_kernels {
namespace {

const string kSweep = "lanefuzz accuracy --plugin my.so ";
const string kOfBuiltIn = "lanefuzz accuracy ";

// The row of the worst error follows the word "exact".
string SweepRough(const string& macros, const string& options) {
  return Build("gcc", Fixture("rough") + macros + " -lm") + kSweep + "'unary function=square' " +
         options + R"( >out; s=$?; tr -s ' \n' ' ' <out; exit $s)";
}

TEST(Accuracy, FindsTheOneInputThatIsOffAndSaysByHowMuch) {
  const string range = "--min -3.01 --max -2.99";
  const string wrong = Expect(1, SweepRough("-DAT=-3 -DULPS=7", range),
                              "MISMATCH rough: 83887 inputs, 1 outside the contract, 0 unchecked");
  EXPECT_NE(wrong.find("exact 7.000 -3 9.000007 9 wrong"), string::npos) << wrong;
  Expect(0, SweepRough("-DAT=-3 -DULPS=2", range), "exact 2.000 -3 9.000002 9 ");
  Expect(0, SweepRough("-DAT=-4 -DULPS=7", range), "exact 0.5000 ");
}

TEST(Accuracy, ReachesBothEndsOfItsRangeAndStepsOverAllOfF32) {
  Expect(1, SweepRough("-DAT=1 -DULPS=9", "--min 1 --max 1.001"), "exact 9.000 1 ");
  Expect(1, SweepRough("-DAT=1 -DULPS=9", "--min 0.999 --max 1"), "exact 9.000 1 ");
  // The contract leaves the NaNs and both infinities open.
  Expect(0, SweepRough("-DAT=1 -DULPS=0", "--step 65536"),
         "65536 inputs, 0 outside the contract, 256 unchecked");
  Expect(1, SweepRough("-DAT=1 -DULPS=0 '-DRUN=if (x < -1e30f) y = NAN'", "--step 65536"),
         "exact inf -");
}

TEST(Accuracy, ReportsACrash) {
  Expect(1, SweepRough("-DAT=1 -DULPS=0 '-DRUN=if (x > 5) abort()'", "--min 5 --max 5.01"),
         "among the inputs from 5 to 5.0099998");
}

TEST(Accuracy, SweepsEvery16BitInputOfTheBuiltInKernels) {
  Expect(0, kOfBuiltIn + "'unary function=round type=f16 shape=3x17'",
         "scalar: 65536 inputs, 0 outside the contract, 0 unchecked; no error");
  Expect(0, kOfBuiltIn + "'unary function=silu type=bf16 gate=input2'", "65536 inputs, 0 outside");
}

TEST(Accuracy, RefusalsNameTheCause) {
  Expect(2, kOfBuiltIn + "max_pool", "a case of unary or convert");
  Expect(2, kOfBuiltIn + "'unary then shape=2'", "one set-up");
  Expect(2, kOfBuiltIn + "'unary gate=first_half'", "the output's shape");
  Expect(2, kOfBuiltIn + "'unary shape=0'", "not empty");
  Expect(2, kOfBuiltIn + "'unary type=f16' --min 1.0001 --max 1.0002", "no f16 lies from");
  Expect(2, kOfBuiltIn + "unary --step 0", "--step");
  Expect(3, Build("gcc", Fixture("copy")) + kSweep + "unary", "no kernel ran");
}

}  // namespace
}  // namespace own_kernels
// NOLINTEND(performance-inefficient-string-concatenation)
