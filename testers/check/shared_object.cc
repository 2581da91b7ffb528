#include "testers/check/shared_object.h"

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <span>

#include "testers/text/words.h"

extern "C" __attribute__((weak)) void __asan_init();

namespace lanefuzz {
namespace {

constexpr std::string_view kFlags =
    "Build it with any compiler and no instrumentation, or with clang and these flags:\n"
    "  --engine libfuzzer  -fsanitize-coverage=inline-8bit-counters,pc-table\n"
    "  --engine afl        -fsanitize-coverage=trace-pc-guard\n"
    "With clang, -fsanitize=address,undefined may be added.";

struct Instrumentation {
  const char* marker;  // a glob for a dynamic symbol or a needed library
  std::string_view name;
  std::string_view engine;  // that it feeds; empty if no worker can load it
};

constexpr Instrumentation kInstrumentations[] = {
    {"libasan.so*", "GCC's AddressSanitizer"},
    {"libubsan.so*", "GCC's UndefinedBehaviorSanitizer"},
    {"liblsan.so*", "GCC's LeakSanitizer"},
    {"libclang_rt.*", "a shared sanitizer runtime"},
    {"__msan_init", "MemorySanitizer"},
    {"__tsan_init", "ThreadSanitizer"},
    {"__hwasan_init", "HWAddressSanitizer"},
    {"__dfsan_*", "DataFlowSanitizer"},
    {"__gcov_*", "gcov's coverage"},
    {"__sanitizer_cov_trace_pc", "trace-pc coverage"},
    {"__sanitizer_cov_bool_flag_init", "inline-bool-flag coverage"},
    {"__afl_*", "the coverage of AFL++'s own compilers"},
    {"__sanitizer_cov_8bit_counters_init", "libFuzzer's edge coverage", "libfuzzer"},
    {"__sanitizer_cov_trace_pc_guard_init", "AFL++'s edge coverage", "afl"},
};

#if defined(__x86_64__)
constexpr int kMachine = EM_X86_64;
#elif defined(__riscv)
constexpr int kMachine = EM_RISCV;
#else
constexpr int kMachine = EM_AARCH64;
#endif

constexpr uint64_t kLongestSymbol = 1 << 16;

class SharedObject {
 public:
  explicit SharedObject(const std::string& path)
      : path_(path), file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error || !file_) throw BadInput("cannot read the plug-in {}", path);
    if (size_ >= sizeof header_) header_ = Read<Elf64_Ehdr>(0);
    // A program with a fixed address has functions to name, too.
    const bool is_linked = header_.e_type == ET_DYN || header_.e_type == ET_EXEC;
    if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0 ||
        header_.e_ident[EI_CLASS] != ELFCLASS64 || !is_linked) {
      throw BadInput("{} is not a 64-bit shared object: build it with -shared -fPIC", path);
    }
  }

  int machine() const { return header_.e_machine; }

  std::vector<Instrumentation> Instrumentations(
      std::span<const Instrumentation> kinds = kInstrumentations) {
    const std::string table = DynamicStrings();
    const std::vector<std::string_view> names = Split(table, '\0');
    std::vector<Instrumentation> found;
    for (const Instrumentation& kind : kinds) {
      const auto marks = [&](std::string_view name) {
        return MatchesGlob(kind.marker, std::string(name));
      };
      if (std::any_of(names.begin(), names.end(), marks)) found.push_back(kind);
    }
    return found;
  }

  std::optional<FunctionSymbol> FunctionAt(uint64_t address) {
    for (size_t i = 0; i < header_.e_shnum; ++i) {
      const Elf64_Shdr section = Section(i);
      if (section.sh_type != SHT_DYNSYM && section.sh_type != SHT_SYMTAB) continue;
      const std::string table = Bytes(section.sh_offset, section.sh_size);
      for (size_t at = 0; at + sizeof(Elf64_Sym) <= table.size(); at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        std::memcpy(&symbol, &table[at], sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC ||
            address - symbol.st_value >= symbol.st_size)
          continue;
        const uint64_t name = Section(section.sh_link).sh_offset + symbol.st_name;
        const std::string text = Bytes(name, std::min(kLongestSymbol, size_ - name));
        return FunctionSymbol{text.substr(0, text.find('\0')), symbol.st_value};
      }
    }
    return std::nullopt;
  }

 private:
  std::string Bytes(uint64_t offset, uint64_t count) {
    if (offset > size_ || count > size_ - offset) throw BadInput("{} is cut short", path_);
    std::string bytes(count, '\0');
    if (std::fseek(file_.get(), static_cast<int64_t>(offset), SEEK_SET) != 0 ||
        std::fread(bytes.data(), 1, count, file_.get()) != count)
      throw BadInput("cannot read the plug-in {}", path_);
    return bytes;
  }

  template <typename T>
  T Read(uint64_t offset) {
    T value;
    std::memcpy(&value, Bytes(offset, sizeof value).data(), sizeof value);
    return value;
  }

  Elf64_Shdr Section(size_t index) {
    return Read<Elf64_Shdr>(header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  // The names of its dynamic symbols and of the libraries that it needs.
  std::string DynamicStrings() {
    for (size_t i = 0; i < header_.e_shnum; ++i) {
      if (Section(i).sh_type != SHT_DYNSYM) continue;
      const Elf64_Shdr strings = Section(Section(i).sh_link);
      return Bytes(strings.sh_offset, strings.sh_size);
    }
    return "";
  }

  const std::string& path_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_;  // MSan sees into this, whatever the C++ library
  uint64_t size_;
  Elf64_Ehdr header_{};
};

}  // namespace

void RequireLoadable(const std::string& path) {
  SharedObject object(path);
  if (object.machine() != kMachine) {
    throw BadInput("{} was built for another kind of CPU{}", path,
                   object.machine() == EM_AARCH64 ? "; add --arch aarch64"
                   : object.machine() == EM_RISCV ? "; add --arch riscv64"
                                                  : "");
  }
  for (const Instrumentation& kind : object.Instrumentations()) {
    if (kind.engine.empty())
      throw BadInput("{} was built with {}, which lanefuzz cannot load.\n{}", path, kind.name,
                     kFlags);
  }
}

void RequireSuitsEngine(const std::string& path, std::string_view engine) {
  for (const Instrumentation& kind : SharedObject(path).Instrumentations()) {
    if (kind.engine != engine) {
      throw BadInput("{} was built with {}, which --engine {} cannot use.\n{}", path, kind.name,
                     engine, kFlags);
    }
  }
}

void RequireUnsanitized(const std::string& path) {
  constexpr Instrumentation kSanitizers[] = {{"__asan_*", "AddressSanitizer"},
                                             {"__ubsan_*", "UndefinedBehaviorSanitizer"}};
  if (const auto found = SharedObject(path).Instrumentations(kSanitizers); !found.empty())
    throw BadInput("{} was built with {}, which --unsanitized does without", path, found[0].name);
  RequireSuitsEngine(path, "libfuzzer");
}

std::optional<FunctionSymbol> FunctionAt(const std::string& path, uint64_t address) {
  try {
    return SharedObject(path).FunctionAt(address);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

// Instrumentation in a library that the plug-in needs shows only as a missing symbol.
BadInput LoaderError(std::string_view message) {
  if (&__asan_init == nullptr && MatchesGlob("*undefined symbol: __asan*", std::string(message)))
    return BadInput("the plug-in was built with AddressSanitizer, which an emulated worker lacks");
  const bool lacks_runtime = MatchesGlob("*undefined symbol: __*san*", std::string(message));
  return BadInput("cannot load the plug-in: {}{}{}", message, lacks_runtime ? "\n" : "",
                  lacks_runtime ? kFlags : "");
}

}  // namespace lanefuzz
