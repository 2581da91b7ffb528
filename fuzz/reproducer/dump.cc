#include "fuzz/reproducer/dump.h"

#include <fmt/core.h>

#include "fuzz/triage/describe.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/check/compare.h"
#include "testers/tensor/element.h"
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
      const size_t owner = field.Has(Field::kPerSetup) ? i : 0;
      const Problem::Stage& stage = problem.stage(owner);
      const Shape& shape = stage.geometry.shapes[field.role];
      if (shape.rank == 0) continue;
      const std::string name = FileName(kRoleNames[field.role], owner);
      files[name] = FormatNpy(ElementOf(c.type(), field.role), shape, stage.packed[field.role]);
      paths[{i, field.role}] = folder / name;
    }
  }
  return paths;
}

std::string Reals(const Shape& shape, const std::vector<float>& values) {
  return FormatNpy(LF_F32, shape, std::as_bytes(std::span(values)));
}

void SaveAllowed(const Shape& shape, const Expectation& expectation, size_t setup,
                 NamedFiles& files) {
  for (const auto& [stem, member] :
       {std::pair(kLow, &Allowed::low), {kHigh, &Allowed::high}, {kExact, &Allowed::exact}}) {
    std::vector<float> values;
    values.reserve(expectation.allowed.size());
    for (const Allowed& allowed : expectation.allowed) values.push_back(allowed.*member);
    files[FileName(stem, setup)] = Reals(shape, values);
  }
}

// An interval alone cannot say whether NaN, say, is allowed, so each element's verdict goes too.
void SaveOutput(const Problem& problem, size_t setup, std::span<const std::byte> output,
                NamedFiles& files) {
  const Problem::Stage& stage = problem.stage(setup);
  const Shape& shape = stage.geometry.shapes[kOutput];
  const lf_element element = ElementOf(problem.the_case().type(), kOutput);
  files[FileName(kRoleNames[kOutput], setup)] = FormatNpy(element, shape, output);

  std::vector<float> values(shape.Elements());
  Unpack(element, output.data(), values);
  const Range rows = problem.the_case().setups[setup].row_range;
  std::vector<uint8_t> wrong(values.size());
  for (int64_t i = 0; i < shape.Elements(); ++i) {
    if (rows != Range{}) {
      const int64_t row = i / (shape[2] * shape[3]) % shape[1];
      if (row < rows.begin || row >= rows.end) continue;
    }
    wrong[i] = IsAllowed(values[i], stage.expectation.allowed[i], stage.operands.params) ? 0 : 1;
  }
  files[FileName(kWrong, setup)] = FormatNpy(LF_U8, shape, std::as_bytes(std::span(wrong)));
}

// What the line may leave to `auto`, and someone who reads the files has to know.
std::string DescribeParameters(const Problem& problem) {
  const Problem::Stage& stage = problem.stage(0);
  std::string text =
      fmt::format("clamp: {} to {}\n", FormatNumber(stage.operands.params.output_min),
                  FormatNumber(stage.operands.params.output_max));
  for (const Role role : {kInput, kInput2, kWeights, kOutput}) {
    if (!IsQuantized(problem.the_case().type()) || stage.geometry.shapes[role].rank == 0) continue;
    const Quantization& q = problem.quantization(role);
    text += fmt::format("{}: zero point {}, scale {}\n", kRoleNames[role], q.zero_point,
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
  if (const std::vector<float>& scales = problem.quantization(kWeights).channel_scales;
      !scales.empty()) {
    files[FileName(kScales, 0)] = Reals(reference::MakeShape(scales.size()), scales);
  }
  for (size_t i = 0; i < t.c.setups.size(); ++i) {
    SaveAllowed(problem.stage(i).geometry.shapes[kOutput],
                problem.Expect(i, t.kernel->declared.contract), i, files);
    if (i < t.outputs.size()) SaveOutput(problem, i, std::as_bytes(std::span(t.outputs[i])), files);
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
  std::vector<std::string> names = {FileName(kScales, 0)};
  for (size_t setup = 0; setup < kMaxSetups; ++setup) {
    for (const std::string_view stem : kRoleNames) names.push_back(FileName(stem, setup));
    for (const std::string_view stem : {kLow, kHigh, kExact, kWrong})
      names.push_back(FileName(stem, setup));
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
