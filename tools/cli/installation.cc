#include "tools/cli/installation.h"

#include <cstdlib>
#include <stdexcept>

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

// tools/lanefuzz sets these.
std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw std::runtime_error(std::string(name) + " is not set; run tools/lanefuzz");
  return value;
}

}  // namespace

fs::path BuiltFile(const std::string& path) {
  fs::path file = fs::absolute(Variable("LANEFUZZ_BUILT")) / path;
  if (!fs::exists(file)) throw std::runtime_error(file.string() + " has not been built");
  return file;
}

fs::path CorpusRoot() { return Variable("LANEFUZZ_CORPUS"); }

std::string ProgramName() { return Variable("LANEFUZZ_PROGRAM"); }

}  // namespace lanefuzz
