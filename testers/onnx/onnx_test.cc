// Holds the operators' shapes and references to results that others computed: ONNX's test vectors.
// Each goes the way of a user's model: its layer's line, with its tensors in files of ONNX's order.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/case/layout.h"
#include "testers/check/given_output.h"
#include "testers/check/problem.h"
#include "testers/models/onnx_layers.h"
#include "testers/operators/registry.h"
#include "testers/text/npy.h"
#include "testers/text/tensor_path.h"
#include "testers/worker/temporary_folder.h"

namespace lanefuzz::models {
namespace {

namespace fs = std::filesystem;

// As one axis, which suits any shape. A scalar bias is repeated, and of a batch that the line does
// not state, the first matrix is kept.
std::string Saved(const std::vector<double>& numbers, const Format& format, int64_t count,
                  const fs::path& file) {
  std::vector<double> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = numbers[i % numbers.size()];
  std::vector<std::byte> bytes(count * format.bytes);
  format.pack(values, 0, bytes.data());
  std::ofstream(file, std::ios::binary) << FormatNpy(format, reference::MakeShape(count), bytes);
  return QuotePath(file.string());
}

CaseWithFiles WithTensors(const std::string& line, const Layer& layer, const Graph& graph,
                          bool output_is_sums) {
  const Case c = ParseCase(line);
  const TemporaryFolder folder;
  std::string whole = line + " file_order=onnx";
  for (const auto& [field, name] : layer.tensors) {
    const bool is_output = field == "output_data";
    const size_t operand = is_output ? c.op->first_output : c.op->FindField(field)->operand;
    const int64_t count = c.op->geometry(c.setups[0]).shapes[operand].Elements();
    const std::vector<double>& numbers = graph.values.at(name).numbers;
    EXPECT_TRUE(!is_output || std::ssize(numbers) == count || !layer.remark.empty());
    const Format& format = c.op->operands[operand].FormatIn(c.setups[0]).stored();
    if (count > 0 && !(is_output && output_is_sums))
      whole += fmt::format(" {}=@{}", field, Saved(numbers, format, count, folder.path() / field));
  }
  return ParseCaseWithFiles(whole);
}

// Every element must pass, and must fail once it is moved: an integer by one step, a float by a
// hundredth of the largest output, or a thousandth in f32.
void CheckOutput(const CaseWithFiles& given) {
  const Verdict verdict = JudgeOutputs(given, kFrameworkContract);
  ASSERT_FALSE(verdict.failed()) << verdict.summary << "\n" << verdict.detail;
  const Format& format = given.c.op->output().FormatIn(given.c.setups[0]);
  for (const int sign : {-1, 1}) {
    CaseWithFiles moved = given;
    double largest = 0;
    size_t finite = 0;
    for (const auto& [index, value] : given.outputs.begin()->second) {
      if (std::isfinite(value)) largest = std::max(largest, std::abs(value)), ++finite;
    }
    const double step = !format.is_float() || largest == 0 ? 1
                        : format.bytes == 4                ? largest / 1000
                                                           : largest / 100;
    for (Element& element : moved.outputs.begin()->second) element.value += sign * step;
    EXPECT_EQ(JudgeOutputs(moved, kFrameworkContract).wrong.size(),
              std::min(finite, Verdict::kMostListed))
        << "some still pass when moved by " << sign * step;
  }
}

// The vectors have one output channel, or are matrices, so the order of axes is the same.
void CheckSums(const Case& c, const std::vector<double>& sums) {
  Problem problem;
  problem.Prepare(c);
  EXPECT_EQ(problem.stage(0).exact.value, sums);
}

// The reason to skip it, or nothing.
std::string Check(const fs::path& folder, std::map<std::string_view, int>& cases) {
  Graph graph;
  try {
    graph = ReadOnnx(folder / "model.onnx", {}, HUGE_VAL);
  } catch (const BadInput& error) {
    if (!std::string_view(error.what()).starts_with("its shapes cannot be inferred")) throw;
    return "ONNX's library disputes its shapes";
  }
  const LayerList list = OnnxLayers(graph);
  if (list.entries().empty()) return "no layer has a line";
  if (!list.is_whole() || list.entries().size() > 1 || list.entries()[0].count > 1)
    return "it has several layers";
  const Layer& layer = list.entries()[0].layer;
  SCOPED_TRACE(layer.line);
  for (const auto& [field, name] : layer.tensors) {
    if (graph.values.at(name).numbers.empty()) return "the vector lacks a tensor of the layer";
  }
  const Value& output = graph.values.at(layer.tensors.at("output_data"));
  if (output.format == &reference::kBf16 && graph.opset <= 21)
    return "its ONNX truncated to bfloat16, where later ones round";
  if (layer.remark.find("zero points are moved") != std::string::npos)
    return "its line has other elements";
  const bool is_sums = output.format == &reference::kS32;
  std::vector<std::string> lines = {layer.line};
  if (layer.line.starts_with("conv type=f32") && layer.line.find("groups") == std::string::npos &&
      layer.line.find("dilation") == std::string::npos)
    lines.push_back("conv_hwc2chw" + layer.line.substr(4));
  for (const std::string& line : lines) {
    const CaseWithFiles given = WithTensors(line, layer, graph, is_sums);
    is_sums ? CheckSums(given.c, output.numbers) : CheckOutput(given);
    ++cases[given.c.op->name];
  }
  return "";
}

TEST(Onnx, VectorsPassAndPerturbedOnesFail) {
  std::map<std::string_view, int> cases;
  std::map<std::string, int> outcomes;
  for (const auto& entry : fs::recursive_directory_iterator("/usr/share/libonnx-testdata/data")) {
    if (entry.path().filename() != "model.onnx") continue;
    SCOPED_TRACE(entry.path().string());
    EXPECT_NO_THROW(++outcomes[Check(entry.path().parent_path(), cases)]);
  }
  for (const Operator& op : Operators()) {
    fmt::print("{} cases of {}\n", cases[op.name], op.name);
    if (op.name == "rope" || op.name == "attention") continue;  // ONNX 1.12 has neither
    EXPECT_GT(cases[op.name], 0) << "no vector checks " << op.name;
  }
  for (const auto& [reason, count] : outcomes)
    fmt::print("{} vectors {}{}\n", count, reason.empty() ? "ran" : "were skipped: ", reason);
  EXPECT_GE(outcomes[""], 250);
}

}  // namespace
}  // namespace lanefuzz::models
