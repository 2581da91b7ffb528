#include "tools/cli/architecture.h"

#include <cstdlib>

#include "testers/case/bad_input.h"
#include "tools/cli/installation.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

#if defined(__x86_64__)
constexpr std::string_view kHost = "x86_64";
#else
constexpr std::string_view kHost = "aarch64";
#endif

}  // namespace

Architecture::Architecture(const Options& options) : name_(options.arch) {
  const bool is_arm_only = options.backend == "acl";
  if (name_.empty()) name_ = is_arm_only ? "aarch64" : kHost;
  if (is_arm_only && name_ != "aarch64") throw BadInput("--backend acl is for aarch64 only");
  if (name_ == kHost) return;
  if (name_ != "aarch64") throw BadInput("--arch {} needs a machine of that kind", name_);
  if (options.engine == "afl") throw BadInput("--engine afl cannot run kernels under an emulator");
  if (options.backend == "onednn")
    throw BadInput("--backend onednn cannot run under an emulator; leave out --arch");
  const char* sysroot = std::getenv("LANEFUZZ_SYSROOT");
  if (sysroot == nullptr || *sysroot == '\0' || IsPackaged())
    throw BadInput("kernels for {} run only from tools/lanefuzz, in a checkout", name_);
  sysroot_ = sysroot;
}

fs::path Architecture::Built(const fs::path& path) const {
  return BuiltFile(is_foreign() ? path.parent_path() / name_ / path.filename() : path);
}

}  // namespace lanefuzz
