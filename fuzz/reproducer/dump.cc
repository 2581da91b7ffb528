#include "fuzz/reproducer/dump.h"

#include <fmt/core.h>

#include <set>

#include "fuzz/triage/describe.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/check/compare.h"
#include "testers/operators/registry.h"
#include "testers/text/npy.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

using reference::Allowed;

constexpr std::string_view kLow = "allowed_low", kHigh = "allowed_high", kExact = "exact",
                           kWrong = "wrong", kScales = "channel_scales";

std::string FileName(std::string_view stem, size_t setup) {
  return setup == 0 ? fmt::format("{}.npy", stem) : fmt::format("setup{}_{}.npy", setup + 1, stem);
}

// Whole, even if the case spells out only some of it: the rest is as it was generated.
TensorFiles SaveTensors(const Problem& problem, size_t shortest, const fs::path& folder,
                        NamedFiles& files) {
  const Case& c = problem.the_case();
  TensorFiles paths;
  for (size_t i = 0; i < c.setups.size(); ++i) {
    for (const Field& field : c.op->fields) {
      if (field.syntax != Field::kElements || field.ElementsOf(c.setups[i]).size() < shortest)
        continue;
      const Shape shape = SpelledShape(c, i, field);
      if (shape.rank == 0) continue;
      const std::string name = FileName(field.operand_name, field.Has(Field::kPerSetup) ? i : 0);
      files[name] = FormatNpy(problem.format(field.operand).stored(), shape,
                              problem.tensor(i, field.operand).packed);
      paths[{i, field.operand}] = folder / name;
    }
  }
  return paths;
}

std::string Reals(const Shape& shape, const std::vector<float>& values) {
  return FormatNpy(reference::kF32, shape, std::as_bytes(std::span(values)));
}

// Those of a second output start with its name.
std::string StemFor(const Operator& op, size_t operand, std::string_view stem) {
  return operand == op.first_output ? std::string(stem)
                                    : fmt::format("{}_{}", op.operands[operand].name, stem);
}

// An interval alone cannot say whether NaN, say, is allowed, so each element's verdict goes too.
// Takes this output's bytes off `outputs`, which is empty if the run did not return.
void SaveOutput(const Operator& op, const ExpectedOutput& e, size_t operand, size_t setup,
                std::span<const std::byte>& outputs, NamedFiles& files) {
  if (e.shape.rank == 0) return;
  const auto file = [&](std::string_view stem) -> std::string& {
    return files[FileName(StemFor(op, operand, stem), setup)];
  };
  std::vector<float> low, high, exact;
  for (const Allowed& a : e.allowed)
    low.push_back(a.low), high.push_back(a.high), exact.push_back(a.exact);
  file(kLow) = Reals(e.shape, low);
  file(kHigh) = Reals(e.shape, high);
  file(kExact) = Reals(e.shape, exact);
  if (outputs.empty()) return;

  const Format& format = e.operand.format->stored();
  const std::span bytes = outputs.first(e.allowed.size() * format.bytes);
  outputs = outputs.subspan(bytes.size());
  files[FileName(e.declared.name, setup)] = FormatNpy(format, e.shape, bytes);
  std::vector<double> values(e.allowed.size());
  format.unpack(bytes.data(), values);
  std::vector<uint8_t> wrong(values.size());
  for (size_t n = 0, i = 0; (i = e.IndexOf(n)) < wrong.size(); ++n)
    wrong[i] = IsAllowed(values[i], e.allowed[i], e.params) ? 0 : 1;
  file(kWrong) = FormatNpy(reference::kU8, e.shape, std::as_bytes(std::span(wrong)));
}

// What the line may leave to `auto`, and someone who reads the files has to know.
std::string DescribeParameters(const Problem& problem) {
  const Problem::Stage& stage = problem.stage(0);
  std::string text =
      fmt::format("clamp: {} to {}\n", FormatNumber(stage.operands.params.output_min),
                  FormatNumber(stage.operands.params.output_max));
  const std::vector<Operand>& operands = problem.the_case().op->operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!problem.format(i).is_quantized() || stage.geometry.shapes[i].rank == 0) continue;
    const Quantization& q = problem.quantization(i);
    text += fmt::format("{}: zero point {}, scale {}\n", operands[i].name, q.zero_point,
                        q.channel_scales.empty() ? FormatNumber(q.scale) : FileName(kScales, 0));
  }
  return text;
}

std::string Commented(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; });
  std::string comment;
  for (const std::string_view line : Split(Trimmed(text), '\n'))
    comment += fmt::format("# {}\n", line);
  return comment;
}

}  // namespace

NamedFiles Dump(const Transcript& t) {
  Problem problem;
  problem.Prepare(t.c, t.kernel->weight_range);
  NamedFiles files;
  const TensorFiles paths = SaveTensors(problem, 0, "", files);
  const Operator& op = *t.c.op;
  for (size_t i = 0; i < op.first_output; ++i) {
    const std::vector<float>& scales = problem.quantization(i).channel_scales;
    if (!scales.empty())
      files[FileName(kScales, 0)] = Reals(reference::MakeShape(scales.size()), scales);
  }
  for (size_t setup = 0; setup < t.allowed.size(); ++setup) {
    std::span<const std::byte> outputs;
    if (setup < t.outputs.size()) outputs = std::as_bytes(std::span(t.outputs[setup]));
    for (size_t i = op.first_output; i < op.operands.size(); ++i)
      SaveOutput(op, {op, problem.stage(setup), t.allowed[setup], i}, i, setup, outputs, files);
  }
  const std::string result =
      t.verdict.failed() ? DescribeFailure({t.kernel->name(), t.c, t.verdict})
                         : fmt::format("{} on {}\n", NameOf(t.verdict.kind), t.kernel->name());
  files[std::string(kDumpCaseFile)] = fmt::format(
      "{}{}{}\n", kDumpMark, Commented(t.library + "\n" + result + DescribeParameters(problem)),
      FormatCase(t.c, paths));
  return files;
}

std::vector<std::string> DumpFileNames() {
  std::set<std::string> stems;
  for (const Operator& op : Operators()) {
    for (size_t i = 0; i < op.operands.size(); ++i) {
      stems.emplace(op.operands[i].name);
      for (const std::string_view stem : {kLow, kHigh, kExact, kWrong})
        stems.insert(StemFor(op, std::max(i, op.first_output), stem));
    }
  }
  std::vector<std::string> names = {FileName(kScales, 0)};
  for (size_t setup = 0; setup < kMaxSetups; ++setup) {
    for (const std::string& stem : stems) names.push_back(FileName(stem, setup));
  }
  names.emplace_back(kDumpCaseFile);
  return names;
}

TensorFiles SaveLongTensors(const Kernel& kernel, const Case& c, const fs::path& folder,
                            NamedFiles& files) {
  Problem problem;
  problem.Prepare(c, kernel.weight_range);
  return SaveTensors(problem, kLongestList + 1, folder, files);
}

}  // namespace lanefuzz
