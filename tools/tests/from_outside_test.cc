// A user who arrives with a model, an output or a shape from elsewhere.
#include <fmt/format.h>

#include <algorithm>

#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/npy.h"
#include "testers/text/words.h"
#include "tools/tests/program.h"

namespace lanefuzz {
namespace {

class OutsideTest : public ProgramTest {
 protected:
  void Save(const std::string& name, const Shape& shape, const std::vector<float>& values) const {
    Write(name, FormatNpy(reference::kF32, shape, std::as_bytes(std::span(values))));
  }
};

TEST_F(OutsideTest, AModelsLayersAreACaseFile) {
  const std::string model =
      "/usr/share/libonnx-testdata/data/pytorch-converted/test_Conv2d_groups/model.onnx";
  const Result layers = Run({"layers", model});
  ASSERT_TRUE(Exits(0, layers));
  EXPECT_TRUE(Contains(layers.out, "groups=2"));
  Write("layers.txt", layers.out);
  EXPECT_TRUE(Exits(0, Run({"repro", "layers.txt"})));

  Write("cut.onnx", ReadFile(model).substr(0, 100));
  const Result cut = Run({"layers", "cut.onnx"});
  EXPECT_TRUE(Exits(2, cut));
  EXPECT_TRUE(Contains(cut.err, "cut.onnx: it is cut short"));
  EXPECT_TRUE(Exits(2, Run({"layers", model, "--dim", "batch"})));
}

TEST_F(OutsideTest, AnOutputIsJudgedInEitherOrderOfAxes) {
  using reference::MakeShape;
  const std::string line =
      "max_pool input=1x4 channels=3 kernel=1x2 input_data=@x.npy output_data=@y.npy";
  Save("x.npy", MakeShape(1, 3, 1, 4), {1, 2, 3, 4, 8, 7, 6, 5, 0, 9, 0, 0});
  Save("y.npy", MakeShape(3, 3), {2, 3, 4, 8, 7, 6, 9, 9, 0});
  const Result permuted = Run({"repro", line});
  EXPECT_TRUE(Exits(2, permuted));
  EXPECT_TRUE(Contains(permuted.err, "file_order=pytorch"));
  EXPECT_TRUE(Exits(0, Run({"repro", line + " file_order=PyTorch", "--kernel", "none"})));

  Save("y.npy", MakeShape(3, 3), {2, 3, 4, 8, 7, 5, 9, 9, 0});
  const Result wrong = Run({"repro", line + " file_order=onnx"});
  EXPECT_TRUE(Exits(1, wrong));
  EXPECT_TRUE(Contains(wrong.out, "output[n=0 y=0 x=2 c=1] = 5, allowed 6"));
  EXPECT_TRUE(Contains(wrong.out, "... ... .X.\n"));
  EXPECT_TRUE(Exits(2, Run({"minimize", line + " file_order=onnx"})));
}

TEST_F(OutsideTest, TheContractDecidesWhatAnOutputMayBe) {
  const std::string line =
      "fully_connected input_channels=2 bias=false input_data=1,1 weight_data=2048,1 "
      "output_data=2048";
  EXPECT_TRUE(Exits(1, Run({"repro", line})));
  EXPECT_TRUE(Exits(0, Run({"repro", line, "--contract", "Accumulator = f16"})));
  const Result slip = Run({"repro", line, "--contract", "acumulator=f16"});
  EXPECT_TRUE(Exits(2, slip));
  EXPECT_TRUE(Contains(slip.err, "did you mean 'accumulator'"));
  EXPECT_TRUE(Contains(Run({"repro", "max_pool output_data=7"}).out, "input_data, so generated"));
  EXPECT_TRUE(Exits(2, Run({"repro", "max_pool channels=2 output_data=1:7"})));
}

TEST_F(OutsideTest, AConventionAllowsItsOwnResultAndNoOther) {
  const struct {
    std::string member, line, its_own, wrong;
  } conventions[] = {
      {"extremes_start_finite", "max_pool input_data=-inf", "-3.4028235e38", "-3e38"},
      {"extremes_start_finite", "reduce function=min input_data=inf", "3.4028235e38", "0"},
      {"truncates", "add type=bf16 input_data=1 input2_data=0.005859375", "1", "0.99609375"},
      {"scales_partial_sums", "reduce function=mean shape=6 input_data=-2,0,0,0,0,0", "-0.33333337",
       "-0.333334"},
  };
  for (const auto& [member, line, its_own, wrong] : conventions) {
    const Strings contract = {"--contract", member + "=true"};
    const auto with = [&](auto& output) { return fmt::format("{} output_data={}", line, output); };
    EXPECT_TRUE(Exits(1, Run({"repro", with(its_own)}))) << line;
    EXPECT_TRUE(Exits(0, Run(Strings{"repro", with(its_own)} + contract))) << line;
    EXPECT_TRUE(Exits(1, Run(Strings{"repro", with(wrong)} + contract))) << line;
  }
}

TEST_F(OutsideTest, ADenormalThatIsFlushedMayCountAsZero) {
  const Strings clamp = {"repro",
                         "unary function=clamp output_max=0 input_data=1e-40 output_data=1e-40"};
  EXPECT_TRUE(Exits(1, Run(clamp)));
  EXPECT_TRUE(Exits(0, Run(clamp + Strings{"--contract", "flushes_denormals=true"})));
  const std::string log = "unary function=log input_data=1e-40 output_data=-inf";
  const std::string range = "argument_min=1 argument_max=2";
  EXPECT_TRUE(Exits(1, Run({"repro", log, "--contract", range})));
  EXPECT_TRUE(Exits(0, Run({"repro", log, "--contract", range + " flushes_denormals=true"})));
}

TEST_F(OutsideTest, ASoftmaxMayDeclareAHigherCutOff) {
  const Strings softmax = {"repro", "softmax channels=2 input_data=0,-86.5 output_data=1,0"};
  EXPECT_TRUE(Exits(1, Run(softmax)));
  EXPECT_TRUE(Exits(0, Run(softmax + Strings{"--contract", "argument_min=-86"})));
}

TEST_F(OutsideTest, ASumMayBeFlushedBeforeItIsScaled) {
  const std::string line =
      "fully_connected weight_type=qc4 input_channels=2 bias=false input_data=-2.2e-38,2.35e-38 "
      "weight_data=153 weight_scales_data=2.7e11 output_data=0";
  EXPECT_TRUE(Exits(1, Run({"repro", line})));
  EXPECT_TRUE(Exits(0, Run({"repro", line, "--contract", "flushes_denormals=true"})));
}

TEST_F(OutsideTest, EveryTypeRunsThoughTheBudgetEndsInSeedsOfOne) {
  std::string seeds;
  for (int extent = 20; extent < 220; ++extent) seeds += fmt::format("add shape={}\n", extent);
  Write("corpus/seeds/add.txt", seeds);
  EXPECT_TRUE(Exits(0, Run({"fuzz", "--op", "add", "--kernel", "*-scalar", "--runs", "150",
                            "--jobs", "1", "--seed", "1", "--require", "*"})));
}

TEST_F(OutsideTest, ASearchAroundACaseRunsItAndStaysWithItsKernels) {
  const std::string layer = "depthwise_conv type=qu8 input=56x56 channels=144 kernel=3 padding=1";
  ASSERT_TRUE(Exits(0, Run({"fuzz", "--around", layer, "--runs", "100", "--jobs", "1", "--seed",
                            "1", "--out", "out"})));
  const Report report = ReadReport();
  ASSERT_FALSE(report.kernels.empty());
  for (const KernelReport& kernel : report.kernels) {
    EXPECT_TRUE(kernel.name.starts_with("qu8-depthwise_conv")) << kernel.name;
    EXPECT_EQ(kernel.cases, 100) << kernel.name;
  }
  EXPECT_TRUE(Exits(3, Run({"fuzz", "--around", layer, "--op", "add"})));
  EXPECT_TRUE(Exits(2, Run({"fuzz", "--around", "conv kernal=3"})));
}

// The kernel is wrong from 3 images on.
TEST_F(OutsideTest, ASearchAroundAPassingCaseFindsItsFailingNeighbour) {
  const Strings around = {"fuzz", "--around", "max_pool batch=2 channels=5000", "--seed", "1"};
  ASSERT_TRUE(Exits(0, Run(Strings{"repro", around[2]} + Faulty("three"))));
  const Result result = Run(around + Strings{"--runs", "200", "--jobs", "1"} + Faulty("three"));
  EXPECT_TRUE(Exits(1, result));
  EXPECT_TRUE(Contains(result.out, "batch >= 3"));
}

TEST_F(OutsideTest, ListFitsAScreenAndEachOperatorHasAnExample) {
  const std::string overview = Run({"list"}).out;
  EXPECT_LE(std::ranges::count(overview, '\n'), 24);
  for (const std::string_view line : Split(overview, '\n')) EXPECT_LE(line.size(), 100);
  for (const Operator& op : Operators()) {
    const std::string text = Run({"list", std::string(op.name)}).out;
    const std::string_view example = Split(text, '\n').at(1);
    EXPECT_EQ(ParseCase(example.substr(example.find(':') + 1)).op, &op);
  }
}

TEST_F(OutsideTest, EachCommandsHelpHasAnExample) {
  for (const Strings& command : {Strings{"list"},
                                 {"fuzz"},
                                 {"repro"},
                                 {"minimize"},
                                 {"promote"},
                                 {"layers"},
                                 {"coverage"},
                                 {"corpus", "merge"}})
    EXPECT_TRUE(
        Contains(Run(command + Strings{"--help"}).out, "Example:\n  lanefuzz " + command[0]));
}

}  // namespace
}  // namespace lanefuzz
