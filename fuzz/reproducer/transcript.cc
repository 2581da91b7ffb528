#include "fuzz/reproducer/transcript.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "testers/text/words.h"
#include "testers/worker/temporary_folder.h"
#include "testers/worker/transcriber.h"

namespace lanefuzz {
namespace fs = std::filesystem;

Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c,
                      Placement placement) {
  const TemporaryFolder folder;
  BackendSpec transcribing = spec;
  transcribing.variant = kernel.variant;
  transcribing.environment.insert(
      transcribing.environment.end(),
      {fmt::format("{}={}", transcriber::kFolderVariable, folder.path().string()),
       fmt::format("{}={}", transcriber::kPlacementVariable, static_cast<int>(placement))});
  Backend backend(transcribing);
  Transcript transcript{&kernel, c, placement, backend.library(),
                        backend.Check(kernel, c, {.thorough = true})};

  const auto read = [&](std::string_view name) {
    return fs::exists(folder.path() / name) ? ReadFile(folder.path() / name) : "";
  };
  for (size_t i = 0; i < transcript.sections.size(); ++i)
    transcript.sections[i] = read(transcriber::kSectionFiles[i]);
  for (size_t i = 0; fs::exists(folder.path() / transcriber::OutputFile(i)); ++i)
    transcript.outputs.push_back(read(transcriber::OutputFile(i)));
  for (size_t i = 0; fs::exists(folder.path() / transcriber::AllowedFile(i)); ++i) {
    const fs::path file = folder.path() / transcriber::AllowedFile(i);
    auto& allowed =
        transcript.allowed.emplace_back(fs::file_size(file) / sizeof(reference::Allowed));
    std::ifstream(file).read(reinterpret_cast<char*>(allowed.data()),
                             std::span(allowed).size_bytes());
  }
  return transcript;
}

Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c) {
  Transcript end = Transcribe(spec, kernel, c, Placement::kEnd);
  Transcript start = Transcribe(spec, kernel, c, Placement::kStart);
  return std::move(start.verdict.failed() && start.verdict.kind > end.verdict.kind ? start : end);
}

}  // namespace lanefuzz
