#include "tools/campaign/corpus.h"

#include "testers/case/bytes.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "tools/campaign/files.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

std::string FileName(std::string_view bytes) { return fmt::format("{:016x}", Hash(bytes)); }

}  // namespace

std::string Normalized(std::string_view input) {
  return input.size() < kRecordBytes ? std::string(kRecordBytes, '\0')
                                     : std::string(input.substr(0, kMaxInputBytes));
}

CorpusFolder::CorpusFolder(fs::path path) : path_(std::move(path)) {
  fs::create_directories(path_);
}

void CorpusFolder::Add(std::string_view input) const {
  const std::string bytes = Normalized(input);
  const fs::path file = path_ / FileName(bytes);
  std::error_code missing;
  if (fs::file_size(file, missing) != bytes.size()) WriteFile(file, bytes);
}

std::vector<std::string> ReadCorpus(const fs::path& root, const Operator& op) {
  std::vector<std::string> inputs;
  const fs::path lines = root / fmt::format("{}.txt", op.name);
  for (const Case& c : fs::exists(lines) ? ReadCases(lines) : std::vector<Case>{}) {
    if (c.op != &op) throw BadInput("{} holds a case of {}", lines.string(), c.op->name);
    inputs.push_back(Encode(c));
  }
  for (const fs::path& file : FilesBelow(root / op.name)) inputs.push_back(ReadFile(file));
  return inputs;
}

}  // namespace lanefuzz
