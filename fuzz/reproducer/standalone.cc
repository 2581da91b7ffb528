#include "fuzz/reproducer/standalone.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fuzz/reproducer/c_data.h"
#include "fuzz/triage/describe.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

constexpr double kMostElements = 1 << 16, kMostBytes = 1 << 24;
constexpr std::chrono::seconds kLeastPatience{10};
constexpr std::string_view kCleanUpMark = "/* clean-up */";  // as the recorder writes it

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

// Whatever `text` holds, it cannot end the comment or start another.
std::string Comment(std::string_view text) {
  std::string comment;
  for (const std::string_view line : Lines(text)) {
    comment += comment.empty() ? "/*" : " *";
    if (!line.empty()) comment += ' ';
    for (const char c : line) {
      const std::string pair = {comment.back(), c};
      if (pair == "*/" || pair == "/*" || pair == "??") comment += ' ';
      comment += static_cast<uint8_t>(c) < ' ' ? ' ' : c;
    }
    comment += '\n';
  }
  return comment + " */\n";
}

// With the old tag, the path also serves the library's own dependencies.
std::string PrefixFlags(const fs::path& prefix) {
  if (prefix.empty()) return "";
  return fmt::format(" -I{0} -L{1} -Wl,--disable-new-dtags,-rpath,{1}",
                     ShellQuote((prefix / "include").string()),
                     ShellQuote((prefix / "lib").string()));
}

std::string Instructions(const Transcript& t, const fs::path& file_name, const fs::path& prefix,
                         const CrossBuild& cross) {
  const std::string arguments =
      fmt::format("-g {} -o repro.out{}{} {} -lm", ShellQuote(("." / file_name).string()),
                  t.verdict.kind == Kind::kSanitizer ? " -fsanitize=address" : "",
                  PrefixFlags(prefix), fmt::join(Words(t.sections[LF_SECTION_LINK]), " "));
  std::string here = arguments + PrefixFlags(cross.unpacked);
  if (!cross.loader.empty()) {
    here += fmt::format(" -Wl,--allow-shlib-undefined,--dynamic-linker,{},-rpath,{}",
                        ShellQuote(cross.loader.string()),
                        ShellQuote(cross.loader.parent_path().string()));
  }
  if (!cross.sysroot.empty()) {
    return fmt::format(
        "Build and run on {0}:\n  cc {1} && ./repro.out\nOr under an emulator:\n"
        "  clang-19 --target={0}-linux-gnu --sysroot={2} -fuse-ld=lld {3} && "
        "QEMU_LD_PREFIX={2} {4} ./repro.out",
        cross.arch, arguments, ShellQuote(cross.sysroot.string()), here, cross.emulator);
  }
  std::string text = fmt::format("Build and run:\n  cc {} && ./repro.out", arguments);
  if (here == arguments) return text;
  return fmt::format("{}\nOr with the library as lanefuzz unpacked it:\n  cc {} && ./repro.out",
                     text, here);
}

// Empty if the output has no buffer of its own.
std::string OutputPoison(std::string_view statements) {
  const size_t placed = statements.find("place(\"output\"");
  if (placed == std::string_view::npos) return "";
  return std::string(statements.substr(statements.find("0x", placed), 10));
}

// Whether brief_runtime.h shows the failure.
bool SuitsBriefRuntime(const Transcript& t) {
  const std::string& statements = t.sections[LF_SECTION_MAIN];
  const Symptom& symptom = t.verdict.symptom;
  for (const char* thorough : {"exact_alignment", "accept_border(", "wipe("}) {
    if (statements.find(thorough) != std::string::npos) return false;
  }
  const bool sees_write = symptom.buffer == "output" && !OutputPoison(statements).empty();
  return t.verdict.failed() && t.c.setups.size() == 1 && symptom.call != "destroy" &&
         symptom.side != Side::kRetired && (t.verdict.kind != Kind::kBadWrite || sees_write);
}

// Up to the first check of memory, which is that of the run, and with nothing cleaned up.
std::string BriefStatements(const Transcript& t) {
  const std::string& all = t.sections[LF_SECTION_MAIN];
  const size_t end = all.find("check_memory();");
  const bool strays = t.verdict.kind == Kind::kBadWrite;
  std::string kept;
  for (const std::string_view line : Lines(std::string_view(all).substr(0, end))) {
    const bool is_idle = end != std::string::npos && line.ends_with(kCleanUpMark);
    if (!is_idle && !line.starts_with("/* Set-up") && !(strays && line.starts_with("check_output")))
      kept.append(line).append("\n");
  }
  return strays ? fmt::format("{}check_around(output, {});\n", kept, OutputPoison(all)) : kept;
}

std::string Head(const Transcript& t, const std::string& instructions) {
  std::string text = fmt::format(
      "Library: {}\nCase:    {}\n\n{}\n{}\n\n"
      "It exits 1 and says what it met, or 0 if all is well. Written by lanefuzz.\n",
      t.library, AbridgeCase(t.c), DescribeFailure({t.kernel->name(), t.c, t.verdict}),
      instructions);
  if (IsFatal(t.verdict.kind))
    text += "The calls end with the one that failed, so no later output is checked.\n";
  return Comment(text);
}

// The transcriber assigns to its tensors, and leaves them to be declared here.
std::string Main(const Transcript& t, bool is_brief) {
  const std::string statements = is_brief ? BriefStatements(t) : t.sections[LF_SECTION_MAIN];
  std::set<std::string_view> tensors;
  for (const std::string_view line : Lines(statements)) {
    const size_t end = line.find(" = (struct tensor){");
    if (end != std::string_view::npos) tensors.insert(line.substr(0, end));
  }
  std::string text = "int main(void) {\n";
  if (!tensors.empty()) text += fmt::format("  struct tensor {};\n", fmt::join(tensors, ", "));
  const auto patience =
      kLeastPatience + std::chrono::floor<std::chrono::seconds>(CheckOptions{0}.PatienceFor(t.c));
  text += fmt::format("  watch({});\n", patience.count());
  for (const std::string_view line : Lines(statements)) {
    if (line.empty() && text.ends_with("\n\n")) continue;
    text += fmt::format("{}{}\n", line.empty() || line[0] == ' ' ? "" : "  ", line);
  }
  // Not by `return`: a sanitizer would then report what the library keeps for the process's life.
  if (is_brief) return text + "  fputs(\"passed\\n\", stderr);\n  _exit(0);\n}\n";
  return text + "  if (failures == 0) fputs(\"passed\\n\", stderr);\n  _exit(failures > 0);\n}\n";
}

}  // namespace

std::string_view StandaloneExtension(const Transcript& t) {
  return t.sections[LF_SECTION_LINK].find("-lstdc++") != std::string::npos ? ".cc" : ".c";
}

void RequireSmallEnough(const Case& c) {
  const CaseSize size = Measure(c);
  if (size.elements <= kMostElements && size.bytes <= kMostBytes) return;
  throw BadInput(
      "the case is too large for a standalone file: {:.0f} elements in {:.0f} bytes of buffers, "
      "and the limits are {:.0f} and {:.0f}; `minimize` shrinks it",
      size.elements, size.bytes, kMostElements, kMostBytes);
}

std::string StandaloneSource(const Transcript& t, const fs::path& file_name,
                             const fs::path& library_prefix, const CrossBuild& cross) {
  if (t.sections[LF_SECTION_FILE].empty()) {
    throw BadInput("{} records no calls to a library, and a standalone file is made of those",
                   t.kernel->name());
  }
  if (std::any_of(t.c.setups.begin(), t.c.setups.end(), [&](const Settings& s) {
        return t.c.op->geometry(s).written.range != Range{};
      })) {
    throw BadInput("a standalone file cannot check part of an output, as a row_range asks");
  }
  if (t.kernel->declared.contract.handles_failed_allocation &&
      t.c.setups[0][fields::kFailAllocations] != 0)
    throw BadInput("a standalone file cannot make allocations fail, as fail_allocations asks");
  std::string includes = RuntimeIncludes(), recorded;
  for (const std::string_view line : Lines(t.sections[LF_SECTION_FILE]))
    (line.starts_with("#include") ? includes : recorded).append(line).append("\n");
  if (!Trimmed(recorded).empty()) recorded = fmt::format("{}\n\n", Trimmed(recorded));

  const bool is_brief = SuitsBriefRuntime(t);
  const std::string main = Main(t, is_brief);
  const std::string code = recorded + UsedDefinitions(CData(t, is_brief), main) + main;
  return fmt::format("{}{}\n{}{}", Head(t, Instructions(t, file_name, library_prefix, cross)),
                     includes, UsedDefinitions(RuntimeDefinitions(t.placement, is_brief), code),
                     code);
}

}  // namespace lanefuzz
