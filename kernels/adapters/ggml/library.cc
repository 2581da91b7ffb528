#include "kernels/adapters/ggml/library.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "kernels/adapters/ggml/newer.h"

namespace lanefuzz::ggml {
namespace {

namespace fs = std::filesystem;

// src/CMakeLists.txt lists the variants, and ggml_backend_score has the last word.
#define HASWELL "avx2 bmi2 f16c fma"
#define SKYLAKE HASWELL " avx512f avx512bw avx512dq avx512vl"
#define ARM_FP16 "asimddp asimdhp"
constexpr std::pair<std::string_view, const char*> kNeeds[] = {
    {"sse42", "sse4_2"},
    {"sandybridge", "avx"},
    {"ivybridge", "avx f16c"},
    {"piledriver", "avx f16c fma"},
    {"haswell", HASWELL},
    {"alderlake", HASWELL " avx_vnni"},
    {"skylakex", SKYLAKE},
    {"cannonlake", SKYLAKE " avx512vbmi"},
    {"cascadelake", SKYLAKE " avx512_vnni"},
    {"icelake", SKYLAKE " avx512vbmi avx512_vnni"},
    {"cooperlake", SKYLAKE " avx512_vnni avx512_bf16"},
    {"zen4", SKYLAKE " avx512vbmi avx512_vnni avx512_bf16"},
    {"sapphirerapids", SKYLAKE " avx512vbmi avx512_vnni avx512_bf16 amx_int8"},
    {"armv8.2_1", "asimddp"},
    {"armv8.2_2", ARM_FP16},
    {"armv8.2_3", ARM_FP16 " sve"},
    {"armv8.6_1", ARM_FP16 " sve i8mm"},
    {"armv8.6_2", ARM_FP16 " sve i8mm sve2"},
    {"armv9.2_1", ARM_FP16 " sve i8mm sme"},
    {"armv9.2_2", ARM_FP16 " sve i8mm sve2 sme"},
    {"riscv64_v", "v"},
};
#undef ARM_FP16
#undef HASWELL
#undef SKYLAKE

// From the folder of libggml-base: a plain build's, Debian's, and where `cmake --install` puts
// them.
constexpr const char* kVariantFolders[] = {".", "ggml/backends0", "../bin"};

Backend loaded;

fs::path FileOf(auto* function) {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(function), &info);
  return info.dli_fname;
}

void* Open(const fs::path& path, int flags) {
  void* library = dlopen(path.c_str(), RTLD_NOW | flags);
  if (library == nullptr) recorder::Abort("dlopen", dlerror());
  return library;
}

template <typename Function>
void LookUp(void* library, const char* name, Named<Function>& function) {
  function = {reinterpret_cast<Function>(dlsym(library, name)), name};
  if (function.value == nullptr) recorder::Abort("dlsym", dlerror());
}

}  // namespace

std::vector<Variant> FindVariants() {
  constexpr std::string_view kStem = "libggml-cpu";
  std::vector<Variant> variants;
  for (const char* relative : kVariantFolders) {
    const fs::path folder = (FileOf(ggml_init).parent_path() / relative).lexically_normal();
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
      const std::string stem = file.stem();
      if (!stem.starts_with(kStem) || file.extension() != ".so") continue;
      Variant variant{stem == kStem ? "native" : stem.substr(kStem.size() + 1), file};
      for (const auto& [name, cpu] : kNeeds) {
        if (name == variant.name) variant.cpu = cpu;
      }
      variants.push_back(variant);
    }
    if (!variants.empty()) break;
  }
  std::ranges::sort(variants, {}, &Variant::name);
  return variants;
}

const Backend& TheBackend() { return loaded; }

void Load(const Variant& variant) {
  loaded.variant = variant;
  // The variant must find our ggml_abort before the library's.
  Open(FileOf(Load), RTLD_NOLOAD | RTLD_GLOBAL);
  if (ggml_set_abort_callback != nullptr) ggml_set_abort_callback(OnAbort);
  ggml_log_set([](ggml_log_level, const char*, void*) {}, nullptr);

  void* library = Open(variant.path, RTLD_LOCAL);
  const auto score = reinterpret_cast<int (*)()>(dlsym(library, "ggml_backend_score"));
  if (score != nullptr && score() == 0) return;
  LookUp(library, "ggml_backend_cpu_reg", loaded.registry);
  LookUp(library, "ggml_threadpool_new", loaded.threadpool_new);
  LookUp(library, "ggml_threadpool_free", loaded.threadpool_free);
  LookUp(library, "ggml_graph_plan", loaded.graph_plan);
  LookUp(library, "ggml_graph_compute", loaded.graph_compute);
  loaded.device = ggml_backend_reg_dev_get(loaded.registry.value(), 0);
  if (HasFeature("SVE")) loaded.variant.vectors = LF_VECTORS_SVE;
  if (HasFeature("RISCV_V")) loaded.variant.vectors = LF_VECTORS_RVV;

  std::string quoted;
  for (const char c : variant.path) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  recorder::Record(LF_SECTION_FILE, "#include <ggml-cpu.h>");
  recorder::Record(LF_SECTION_LINK, "'" + quoted + "' -lggml-base");
}

bool HasFeature(std::string_view feature) {
  if (loaded.device == nullptr) return false;
  ggml_backend_reg_t registry = loaded.registry.value();
  const auto features = reinterpret_cast<ggml_backend_get_features_t>(
      ggml_backend_reg_get_proc_address(registry, "ggml_backend_get_features"));
  for (const ggml_backend_feature* f = features(registry); f->name != nullptr; ++f) {
    if (f->name == feature) return true;
  }
  return false;
}

void* Address(const std::string& name) {
  static void* const library = Open(FileOf(ggml_init), RTLD_NOLOAD);
  return dlsym(library, name.c_str());
}

std::string Identity() {
  if (ggml_version == nullptr) return "ggml, from before it had versions";
  return std::string("ggml ") + ggml_version();
}

}  // namespace lanefuzz::ggml
