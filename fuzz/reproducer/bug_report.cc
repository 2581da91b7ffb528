#include "fuzz/reproducer/bug_report.h"

#include <fmt/format.h>

#include "fuzz/triage/describe.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// By Kind, from the first failure.
constexpr struct {
  const char *title, *expected;
} kAccounts[] = {
    {"gives a wrong output", "Every output is within what rounding can explain."},
    {"reads outside its buffers", "It reads only its own buffers."},
    {"writes outside its output", "It writes only the elements of its output."},
    {"breaks the calling convention", "It restores what the calling convention asks."},
    {"draws a sanitizer's report", "It has no undefined behaviour."},
    {"crashes", "It computes the output, or returns an error."},
    {"hangs", "It returns."},
};
static_assert(std::size(kAccounts) == std::size(kKindNames) - static_cast<int>(Kind::kMismatch));

// One line, in which nothing is markup.
std::string Inline(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*[]<>|&#~@").find(c) != std::string_view::npos) escaped += '\\';
    escaped += static_cast<uint8_t>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

// Whatever `text` holds, it cannot end the block.
std::string Fenced(std::string_view text, std::string_view language = "") {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}\n", fence, language,
                     text.substr(0, text.find_last_not_of('\n') + 1));
}

}  // namespace

std::string BugReport::Markdown() const {
  const Transcript& t = transcript;
  const KernelDeclaration& kernel = t.kernel->declared;
  const auto [title, expected] =
      kAccounts[static_cast<int>(t.verdict.kind) - static_cast<int>(Kind::kMismatch)];
  std::string text = fmt::format(
      "# {} {} {}\n\n- Version: {}\n- CPU: {}\n- ISA: {}\n- Case: `{}`\n\n"
      "## Expected\n\n{}\n\n## Got\n\n{}",
      PresetOf(kernel.type).name, Inline(kernel.op), title, Inline(version), Inline(cpu),
      Inline(kernel.isa), AbridgeCase(t.c), expected,
      Fenced(DescribeFailure({kernel.name, t.c, t.verdict})));
  if (finding != nullptr) {
    text += "\n## Conditions\n\n" +
            Fenced(DescribeScope(*finding, kernel.name) + Labelled("cause", finding->note));
  }
  // The file's head comment repeats all the above, but for its first command.
  const size_t command = source.find("cc -g ");
  return text +
         fmt::format("\n## To reproduce\n\nSave this as {}. It needs only the library.\n\n{}\n{}",
                     Inline(file_name),
                     Fenced(source.substr(source.find(" */\n") + 4),
                            file_name.ends_with(".c") ? "c" : "cpp"),
                     Fenced(source.substr(command, source.find('\n', command) - command), "sh"));
}

}  // namespace lanefuzz
