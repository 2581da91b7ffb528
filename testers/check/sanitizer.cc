#include "testers/check/sanitizer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sanitizer/common_interface_defs.h>
#include <unistd.h>

#include <climits>
#include <filesystem>

#include "testers/check/site.h"

#pragma weak __sanitizer_symbolize_pc

namespace lanefuzz {
namespace {

bool symbolizing = false;

bool StallsSymbolizer(const std::string& path) {
  return path.find_first_of("\"\r\n") != std::string::npos;
}

// Of this program, or of a library that a plug-in needs.
bool AnyPathStallsSymbolizer() {
  char program[PATH_MAX] = {};
  const auto visit = [](dl_phdr_info* info, size_t, void*) {
    return StallsSymbolizer(info->dlpi_name) ? 1 : 0;
  };
  return (readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
          StallsSymbolizer(program)) ||
         dl_iterate_phdr(visit, nullptr) != 0;
}

}  // namespace

void SetSymbolizing(bool on) { symbolizing = on; }
bool IsSymbolizing() { return symbolizing && !AnyPathStallsSymbolizer(); }

std::string SymbolizablePath(const std::string& path) {
  if (!StallsSymbolizer(path)) return path;
  // Through its folder, so that it still finds the libraries beside it.
  const std::filesystem::path file = std::filesystem::absolute(path);
  return fmt::format("/proc/{}/fd/{}/{}", getpid(),
                     open(file.parent_path().c_str(), O_PATH | O_CLOEXEC),
                     file.filename().string());
}

std::string Locate(const void* instruction) {
  if (!symbolizing) return "";
  if (!IsSymbolizing() || &__sanitizer_symbolize_pc == nullptr) {
    const Site site = SiteOf(instruction);
    return site.function.empty() ? "" : fmt::format("in {} ({})", site.function, site.module);
  }
  // The runtime takes the address for a return address, and steps back by one. It lists inlined
  // frames innermost first; intrinsics' headers say less than their caller.
  char frames[2048] = {};
  __sanitizer_symbolize_pc(static_cast<char*>(const_cast<void*>(instruction)) + 1, "in %f %L",
                           frames, sizeof frames - 1);
  std::string frame = frames;
  for (const char* at = frames; *at != '\0' && frame.find("intrin.h") != std::string::npos;
       at += frame.size() + 1) {
    frame = at;
  }
  return frame.starts_with("in <null>") ? frame.erase(2, 7) : frame;
}

}  // namespace lanefuzz
