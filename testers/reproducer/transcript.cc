#include "testers/reproducer/transcript.h"

#include <fmt/core.h>

#include <cstdlib>
#include <system_error>

#include "testers/reproducer/scribe.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(fs::temp_directory_path() / "lanefuzz-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace

Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c,
                      Placement placement) {
  const TemporaryFolder folder;
  BackendSpec transcribing = spec;
  transcribing.environment.insert(
      transcribing.environment.end(),
      {fmt::format("{}={}", scribe::kFolderVariable, folder.path().string()),
       fmt::format("{}={}", scribe::kPlacementVariable, static_cast<int>(placement))});
  Backend backend(transcribing);
  Transcript transcript{&kernel, c, placement, backend.library(),
                        backend.Check(kernel, c, {.thorough = true})};

  const auto read = [&](std::string_view name) {
    return fs::exists(folder.path() / name) ? ReadFile(folder.path() / name) : "";
  };
  for (size_t i = 0; i < transcript.sections.size(); ++i)
    transcript.sections[i] = read(scribe::kSectionFiles[i]);
  for (size_t i = 0; fs::exists(folder.path() / scribe::OutputFile(i)); ++i)
    transcript.outputs.push_back(read(scribe::OutputFile(i)));
  return transcript;
}

Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c) {
  Transcript end = Transcribe(spec, kernel, c, Placement::kEnd);
  Transcript start = Transcribe(spec, kernel, c, Placement::kStart);
  return std::move(start.verdict.failed() && start.verdict.kind > end.verdict.kind ? start : end);
}

}  // namespace lanefuzz
