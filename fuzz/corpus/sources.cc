#include "fuzz/corpus/sources.h"

#include "fuzz/campaign/files.h"
#include "testers/case/bad_input.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;

std::map<const Operator*, Holdings> ReadSources(const std::vector<fs::path>& sources,
                                                const Operator* raw) {
  std::map<const Operator*, Holdings> holdings;
  size_t count = 0;
  const auto read = [&](const fs::path& file, const Operator* op) {
    if (op != nullptr) {
      holdings[op].inputs.insert(ReadFile(file));
      ++count;
      return;
    }
    for (const Case& c : ReadCases(file)) {
      holdings[c.op].cases.push_back(c);
      ++count;
    }
  };
  for (const fs::path& source : sources) {
    count = 0;
    if (!fs::is_directory(source)) {
      read(source, raw);
    } else if (raw != nullptr) {
      for (const fs::path& file : FilesBelow(source)) read(file, raw);
    } else {
      const fs::path root = fs::is_directory(source / "corpus") ? source / "corpus" : source;
      for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(root), {})) {
        if (Lowercase(file.extension().string()) == ".txt") read(file, nullptr);
      }
      for (const Operator& op : Operators()) {
        if (!fs::is_directory(root / op.name)) continue;
        for (const fs::path& file : FilesBelow(root / op.name)) read(file, &op);
      }
    }
    if (count == 0) {
      throw BadInput(
          "there is no case in {}; if it holds an engine's inputs, name their operator with --raw "
          "OP",
          source.string());
    }
  }
  return holdings;
}

}  // namespace lanefuzz
