#include "tools/cli/installation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

std::string Variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// The program is bin/lanefuzz. The kernel's link to it has every symlink resolved.
fs::path InPackage(const char* path) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / path;
}

// //PACKAGE:NAME is PACKAGE/NAME, in Bazel's output and in a package.
fs::path PathOf(std::string label) {
  std::replace(label.begin(), label.end(), ':', '/');
  return fs::absolute(Variable("LANEFUZZ_BUILT", InPackage("libexec/lanefuzz"))) / label.substr(2);
}

}  // namespace

bool IsPackaged() { return std::getenv("LANEFUZZ_CORPUS") == nullptr; }

bool IsBuilt(const std::string& label) { return fs::exists(PathOf(label)); }

fs::path BuiltFile(const std::string& label) {
  fs::path file = PathOf(label);
  if (!fs::exists(file)) {
    throw std::runtime_error(file.string() +
                             " is missing; run tools/lanefuzz in a checkout, or "
                             "bin/lanefuzz in a whole package");
  }
  return file;
}

fs::path CorpusRoot() { return Variable("LANEFUZZ_CORPUS", InPackage("share/lanefuzz/corpus")); }

std::string ProgramName() { return Variable("LANEFUZZ_PROGRAM", program_invocation_name); }

// The commit is not compiled in, which would make every commit a new build.
std::string Version() {
  std::string commit = "unknown";
  std::ifstream(InPackage("share/lanefuzz/commit")) >> commit;
  return fmt::format("lanefuzz commit {}, plug-in ABI version {}, built with {}",
                     Variable("LANEFUZZ_COMMIT", commit), LF_ABI_VERSION, __VERSION__);
}

}  // namespace lanefuzz
