#include "testers/check/site.h"

#include <cxxabi.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "testers/check/shared_object.h"

namespace lanefuzz {
namespace {

struct Module {
  uintptr_t address;  // that is sought
  uintptr_t base = 0;
  const char* path = nullptr;
};

Module ModuleOf(const void* instruction) {
  Module module{reinterpret_cast<uintptr_t>(instruction)};
  const auto visit = [](dl_phdr_info* info, size_t, void* data) {
    Module& sought = *static_cast<Module*>(data);
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const Elf64_Phdr& segment = info->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD ||
          sought.address - info->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
        continue;
      sought.base = info->dlpi_addr;
      sought.path = *info->dlpi_name != '\0' ? info->dlpi_name : "/proc/self/exe";
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visit, &module);
  return module;
}

std::string Demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text != nullptr ? text.get() : name;
}

Site LookUpSite(const void* instruction) {
  const Module module = ModuleOf(instruction);
  if (module.path == nullptr) return {};
  Site site{std::filesystem::path(module.path).filename(), "", module.address - module.base};
  if (const std::optional<FunctionSymbol> symbol = FunctionAt(module.path, site.offset)) {
    site.function = Demangled(symbol->name);
    site.offset -= symbol->start;
  }
  return site;
}

bool IsInRuntime(const void* instruction) {
  constexpr std::string_view kLibraries[] = {"libc.so",     "libpthread.so", "libstdc++.so",
                                             "libgcc_s.so", "libc++.so",     "libc++abi.so"};
  const Site site = SiteOf(instruction);
  // A sanitizer's wrappers of those libraries are in the program itself.
  return (site.module == "exe" && site.function.starts_with("__")) ||
         std::any_of(std::begin(kLibraries), std::end(kLibraries),
                     [&](std::string_view library) { return site.module.starts_with(library); });
}

}  // namespace

Site SiteOf(const void* instruction) {
  static auto& sites = *new std::map<const void*, Site>;  // a known bug is met again and again
  const auto [entry, is_new] = sites.try_emplace(instruction);
  if (is_new) entry->second = LookUpSite(instruction);
  return entry->second;
}

const void* FirstFrameOutsideRuntime(const void* instruction) {
  if (!IsInRuntime(instruction)) return instruction;
  struct Search {
    const void* found;
    bool is_past_handler = false;
  } search{instruction};
  const auto visit = [](_Unwind_Context* context, void* data) {
    auto& [found, is_past_handler] = *static_cast<Search*>(data);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char* next = reinterpret_cast<const char*>(_Unwind_GetIP(context));
    // A call that never returns may be its function's last instruction, hence the step back.
    if (!std::exchange(is_past_handler, is_past_handler || next == found) || next == nullptr ||
        IsInRuntime(next - 1))
      return _URC_NO_REASON;
    found = next - 1;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &search);
  return search.found;
}

}  // namespace lanefuzz
