#include "tools/benchmarks/subjects.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace {

constexpr const char* kIsaUnits = "kernels/builtin/*/*.cc";
constexpr const char* kRegistrar = "kernels/builtin/plugin.cc";

// The kernels behind each file that has no rows.
constexpr std::pair<std::string_view, std::string_view> kKernelsByFile[] = {
    {"block_dot", "f32-@(fully_connected|matmul)-[a-z]*"},
    {"blocks", "f32-@(fully_connected|matmul)-[a-z]*"},
    {"channelwise", "*-@(depthwise_conv|*_pool)-c*"},
    {"convert", "*-convert-*"},
    {"driver", "*"},
    {"elementwise", "*-@(add|mul|softmax)-c*"},
    {"gemm", "*-fully_connected-[0-9]*"},
    {"igemm", "*-@(conv|conv_hwc2chw|deconv)-*"},
    {"indirection", "*-@(*conv|conv_hwc2chw|*_pool)-*"},
    {"integer_dot", "q*-@(fully_connected|matmul)-q*"},
    {"low_bit", "*-@(@(fully_connected|matmul)-[a-z]|convert-)*"},
    {"matmul", "*-matmul-[0-9]*"},
    {"moves", "*-@(transpose|concat)-*"},
    {"planar", "*-nchw-*"},
    {"reduce", "*-reduce-*"},
    {"unary", "*-unary-*"},
    {"weights", "*-@(*conv-*|conv_hwc2chw-*|fully_connected-[0-9]*)"},
};

std::string_view KernelsOf(const std::string& stem) {
  for (const auto& [file, kernels] : kKernelsByFile) {
    if (file == stem) return kernels;
  }
  throw BadInput("subjects.cc does not say which kernels run {}.cc", stem);
}

std::string_view Between(std::string_view text, std::string_view open, std::string_view close) {
  text.remove_prefix(text.find(open) + open.size());
  return text.substr(0, text.find(close));
}

bool IsMicrokernelRow(std::string_view line) { return Trimmed(line).starts_with("{LF_TYPE_"); }
bool IsRow(std::string_view line) {
  return IsMicrokernelRow(line) || line.find("\", LF_TYPE_") != std::string_view::npos;
}

// With no row but the one at `kept`.
std::string WithoutRows(const std::string& unit, size_t kept = SIZE_MAX) {
  const std::string text = ReadFile(unit);
  std::vector<std::string_view> lines = Split(text, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (IsRow(lines[i]) && i != kept) lines[i] = "";
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

bool HasRows(const std::string& unit) {
  return MatchesGlob(kIsaUnits, unit) && WithoutRows(unit) != ReadFile(unit);
}

void AddRows(const std::string& unit, std::string_view isa, std::vector<Subject>& subjects) {
  const std::string text = ReadFile(unit);
  const std::vector<std::string_view> lines = Split(text, '\n');
  std::string_view table;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("constinit")) table = Between(lines[i], "> k", " ");
    if (!IsRow(lines[i])) continue;
    const bool gemmlowp = lines[i].find("GEMMLOWP") != std::string_view::npos;
    const std::string name =
        IsMicrokernelRow(lines[i])
            ? fmt::format("{}-{}{}", Lowercase(Between(lines[i], "LF_TYPE_", ",")), table,
                          gemmlowp ? "Gemmlowp" : "")
            : std::string(Between(lines[i], "\"", "\""));
    subjects.push_back(
        {.name = fmt::format("{}-{}", name, isa),
         .unit = unit,
         .edits = {{unit, WithoutRows(unit, i)}},
         .kernels = fmt::format("!({}|{})", KernelsOf("low_bit"), KernelsOf("moves")),
         .is_classic = IsMicrokernelRow(lines[i]) && isa != "scalar"});
  }
}

// From the directives `.file NUMBER "DIRECTORY" "NAME"` and `.loc NUMBER LINE`.
std::set<Line> LinesIn(const std::string& listing) {
  std::map<std::string_view, std::string> files;
  std::set<Line> lines;
  for (const std::string_view line : Split(listing, '\n')) {
    const std::vector<std::string_view> words = Words(line);
    if (words.size() < 3) continue;
    const std::vector<std::string_view> quoted = Split(line, '"');
    if (words[0] == ".file" && quoted.size() >= 5) {
      const std::string path = std::filesystem::path(quoted[1]) / quoted[3];
      for (const char* folder : {"kernels/builtin/", "kernels/drivers/"}) {
        if (const size_t at = path.rfind(folder); at != std::string::npos)
          files[words[1]] = path.substr(at);
      }
    }
    if (words[0] == ".loc" && files.contains(words[1]) && words[2] != "0")
      lines.emplace(files[words[1]], std::stoul(std::string(words[2])) - 1);
  }
  return lines;
}

// The entry point gets a host that passes over the other kernels.
std::string RegistrarOf(const std::string& kernels) {
  constexpr std::string_view kEntry = "LF_PLUGIN(host) {";
  std::string text = "#include <fnmatch.h>\n" + ReadFile(kRegistrar);
  return text.insert(text.find(kEntry) + kEntry.size(), fmt::format(R"(
      static const lf_host* const real = host;
      static lf_host choosy = *host;
      choosy.add_kernel = [](const lf_host*, const lf_kernel* k, const lf_contract* c) {{
        if (fnmatch("{}", k->name, FNM_EXTMATCH) == 0) real->add_kernel(real, k, c);
      }};
      host = &choosy;)",
                                                                    kernels));
}

}  // namespace

std::vector<Subject> SubjectsOf(const Workshop& workshop, int jobs) {
  std::vector<Subject> subjects;
  for (const std::string& unit : workshop.Units()) {
    const std::string stem = std::filesystem::path(unit).stem();
    const std::string folder = std::filesystem::path(unit).parent_path().filename();
    if (HasRows(unit)) {
      AddRows(unit, folder, subjects);
    } else if (folder == "drivers") {
      subjects.push_back({stem + "-driver", unit, {}, std::string(KernelsOf(stem))});
    } else if (MatchesGlob(kIsaUnits, unit)) {
      subjects.push_back({fmt::format("{}-{}", stem, folder),
                          unit,
                          {},
                          fmt::format("{}-{}", KernelsOf(stem), folder)});
    }
  }
  InParallel(subjects.size(), jobs, [&](size_t i) {
    Subject& s = subjects[i];
    s.code = LinesIn(ReadFile(workshop.Compile(s.unit, s.edits, Workshop::kListing).value()));
  });
  return subjects;
}

void LinkAlone(const Subject& subject, const std::filesystem::path& object,
               const Workshop& workshop, const std::filesystem::path& plugin) {
  // First, so that its copy of an inline function is the one that is kept.
  Objects objects = {{subject.unit, object}};
  const auto replace = [&](const std::string& unit, const std::string& text) {
    objects.emplace_back(unit, workshop.Compile(unit, {{unit, text}}).value());
  };
  replace(kRegistrar, RegistrarOf(subject.kernels));
  const bool is_row = HasRows(subject.unit);
  for (const std::string& unit : workshop.Units()) {
    if (is_row && unit != subject.unit && HasRows(unit)) replace(unit, WithoutRows(unit));
  }
  workshop.Link(objects, plugin);
}

}  // namespace lanefuzz::bench
