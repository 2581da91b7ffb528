#include "tools/cli/evidence.h"

#include <fmt/core.h>

#include <fstream>

#include "fuzz/campaign/files.h"
#include "fuzz/reproducer/bug_report.h"
#include "fuzz/reproducer/dump.h"
#include "fuzz/reproducer/standalone.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

bool HoldsDump(const fs::path& folder) {
  return fs::is_regular_file(folder / kDumpCaseFile) &&
         ReadFile(folder / kDumpCaseFile).starts_with(kDumpMark);
}

void WriteFiles(const fs::path& folder, const NamedFiles& files) {
  fs::create_directories(folder);
  for (const auto& [name, content] : files) ReplaceFile(folder / name, content);
}

// An earlier dump goes whole: its output could otherwise pass for that of a kernel that crashed.
fs::path WriteDump(const fs::path& folder, const Transcript& transcript) {
  const NamedFiles files = Dump(transcript);
  WriteFiles(folder, files);
  for (const std::string& name : DumpFileNames()) {
    if (!files.contains(name)) fs::remove(folder / name);
  }
  return folder / kDumpCaseFile;
}

// With its CPU, if that is not the default. Empty for this machine's own architecture.
std::string EmulatorOf(const Options& options, Subject& subject, const Kernel& kernel) {
  if (!subject.platform().is_foreign()) return "";
  const std::string cpu = subject.backend().spec().EmulatedCpu(kernel.variant);
  return (cpu.empty() ? "" : "QEMU_CPU=" + cpu + " ") +
         (options.run_under.empty() ? subject.origin().emulator : options.run_under);
}

std::string CpuOf(Subject& subject, const Kernel& kernel) {
  if (const std::string cpu = subject.backend().spec().EmulatedCpu(kernel.variant);
      !cpu.empty() || subject.platform().is_foreign())
    return fmt::format("{}, under qemu -cpu {}", subject.platform().arch(),
                       cpu.empty() ? "max" : cpu);
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(Trimmed(Split(line, ':').back()));
  }
  return subject.platform().arch();
}

// The standalone file, or a bug report that holds it.
fs::path WriteStandalone(const Options& options, Subject& subject, const Transcript& transcript,
                         const Finding* finding) {
  const uint64_t hash =
      Hash(transcript.library + transcript.kernel->name() + FormatCase(transcript.c));
  const std::string_view extension = options.bug_report ? ".md" : StandaloneExtension(transcript);
  fs::path file = !options.out.empty() ? options.out
                                       : fmt::format("repro_{}_{:06x}{}", transcript.c.op->name,
                                                     hash >> 40, extension);
  if (file.extension() != extension)
    throw BadInput("--out must end in {} for {}", extension, transcript.library);
  const fs::path prefix =
      options.library_prefix.empty() ? fs::path() : fs::canonical(options.library_prefix);
  const Origin& origin = subject.origin();
  const CrossBuild cross{
      subject.platform().arch(), origin.sysroot, EmulatorOf(options, subject, *transcript.kernel),
      origin.suite.empty() ? "" : origin.prefix, origin.loader.empty() ? "" : origin.loader[0]};
  const fs::path name = options.bug_report
                            ? fs::path(fmt::format("repro{}", StandaloneExtension(transcript)))
                            : file.filename();
  std::string source = StandaloneSource(transcript, name, prefix, cross);
  if (options.bug_report) {
    const std::string package = origin.package.empty() ? "" : ", from Debian's " + origin.package;
    source =
        BugReport{
            transcript, finding, transcript.library + package, CpuOf(subject, *transcript.kernel),
            name,       source}
            .Markdown();
  }
  if (options.out.empty() && fs::exists(file) && ReadFile(file) != source)
    throw BadInput("{} exists and differs; remove it, or name a file with --out", file.string());
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  ReplaceFile(file, source);
  return file;
}

}  // namespace

void CheckEvidenceOptions(const Options& options, const std::vector<Trial>& trials) {
  if (!options.out.empty() && !options.standalone)
    throw BadInput("--out requires --standalone or --bug-report");
  if (!options.standalone && options.dump.empty()) return;
  if (options.raw.empty() ? trials.size() > 1
                          : options.cases.size() > 1 || fs::is_directory(options.cases[0])) {
    throw BadInput("--dump and --standalone take one case, not several");
  }
  if (options.standalone) RequireSmallEnough(trials[0].c);
  const fs::path extension = fs::path(options.out).extension();
  if (!options.out.empty() && !options.bug_report && extension != ".c" && extension != ".cc")
    throw BadInput("--out names a source file, so it must end in .c, or in .cc for C++");
  const fs::path folder = options.dump;
  if (folder.empty() || HoldsDump(folder)) return;
  RequireFolder("--dump", folder);
  for (const std::string& name : DumpFileNames()) {
    if (fs::exists(folder / name))
      throw BadInput("{} is not from an earlier dump; choose another folder",
                     (folder / name).string());
  }
}

void WriteEvidence(const Options& options, Subject& subject, const Exhibit& exhibit) {
  if (!options.standalone && options.dump.empty()) return;
  const Transcript transcript =
      Transcribe(subject.backend().spec(), *exhibit.kernel, exhibit.trial->c);
  if (!options.dump.empty()) PrintTo(stdout, "{}\n", WriteDump(options.dump, transcript).string());
  if (!options.standalone) return;
  if (!exhibit.failed) throw BadInput("the case does not fail on any kernel of {}", subject.name());
  if (!transcript.verdict.failed()) {
    throw BadInput("the case failed on {}, but not again in a process of its own",
                   exhibit.kernel->name());
  }
  PrintTo(stdout, "{}\n", WriteStandalone(options, subject, transcript, exhibit.finding).string());
}

std::string LineWithLongDataSaved(const Kernel& kernel, const Case& c) {
  const fs::path folder = fmt::format("lanefuzz-out/tensors-{:08x}", Hash(FormatCase(c)) >> 32);
  NamedFiles files;
  const TensorFiles paths = SaveLongTensors(kernel, c, folder, files);
  if (!files.empty()) WriteFiles(folder, files);
  return FormatCase(c, paths);
}

}  // namespace lanefuzz
