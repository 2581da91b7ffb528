#include "fuzz/campaign/corpus.h"

#include "fuzz/campaign/files.h"
#include "testers/case/bytes.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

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

fs::path LinesFile(const fs::path& root, const Operator& op) {
  return root / fmt::format("{}.txt", op.name);
}

std::vector<Case> ReadLines(const fs::path& root, const Operator& op) {
  const fs::path file = LinesFile(root, op);
  if (!fs::exists(file)) return {};
  std::vector<Case> cases = ReadCases(file);
  for (const Case& c : cases) {
    if (c.op != &op) throw BadInput("{} holds a case of {}", file.string(), c.op->name);
  }
  return cases;
}

std::vector<std::string> ReadCorpus(const fs::path& root, const Operator& op) {
  std::vector<std::string> inputs;
  for (const Case& c : ReadLines(root, op)) inputs.push_back(Encode(c));
  for (const fs::path& file : FilesBelow(root / op.name)) inputs.push_back(ReadFile(file));
  return inputs;
}

}  // namespace lanefuzz
