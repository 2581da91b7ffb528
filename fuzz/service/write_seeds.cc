// Turns the case lines on standard input into an engine's inputs, a file each in FOLDER.
// It keeps to C's files: under MSan it then needs none of the C++ library's compiled code.

#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "testers/case/bytes.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

void WriteSeeds(std::string_view op, std::string_view folder) {
  int count = 0;
  const auto write = [&](std::string bytes) {
    if (bytes.empty()) bytes.resize(kRecordBytes);  // engines pass over an empty file
    const std::string path = fmt::format("{}/{:04}", folder, count++);
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr || std::fwrite(bytes.data(), bytes.size(), 1, file) != 1 ||
        std::fclose(file) != 0) {
      throw BadInput("cannot write {}: {}", path, std::strerror(errno));
    }
  };
  write("");
  std::string text;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) text += static_cast<char>(c);
  ForEachLine(text, fmt::format("the seeds of {}", op), [&](std::string_view line) {
    const Case c = ParseCase(line);
    if (c.op->name != op) throw BadInput("this is a case of {}", c.op->name);
    write(Encode(c));
  });
}

}  // namespace
}  // namespace lanefuzz

int main(int argc, char** argv) try {
  if (argc != 3) throw lanefuzz::BadInput("usage: write_seeds OP FOLDER <CASES");
  lanefuzz::WriteSeeds(argv[1], argv[2]);
} catch (const lanefuzz::BadInput& error) {
  std::fprintf(stderr, "lanefuzz: %s\n", error.what());
  return 2;
}
