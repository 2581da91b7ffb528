#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

// The same case. Engines pass over an empty file, so the default case gets a record with no tag.
std::string Normalized(std::string_view input);

// One operator's inputs, a file each, named by their content.
class CorpusFolder {
 public:
  explicit CorpusFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  void Add(std::string_view input) const;

 private:
  std::filesystem::path path_;
};

// ROOT/OP.txt, and its cases if it exists. Throws BadInput if one is of another operator.
std::filesystem::path LinesFile(const std::filesystem::path& root, const Operator& op);
std::vector<Case> ReadLines(const std::filesystem::path& root, const Operator& op);

// An operator's inputs in a corpus: those case lines, and the files in ROOT/OP.
std::vector<std::string> ReadCorpus(const std::filesystem::path& root, const Operator& op);

}  // namespace lanefuzz
