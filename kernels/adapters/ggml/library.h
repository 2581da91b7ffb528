// ggml's CPU backend, which is a shared object apart from the rest: one for each variant.
#pragma once

#include <ggml-cpu.h>

#include <string>
#include <vector>

#include "kernels/adapters/ggml/rejections.h"
#include "kernels/adapters/recorder/recorder.h"

namespace lanefuzz::ggml {

using recorder::Named;
using recorder::Term;

struct Variant {
  std::string name;      // such as "haswell"; "native" in a build that has only one
  std::string path;      // of its shared object
  const char* cpu = "";  // the features that it needs
  lf_vectors vectors = LF_VECTORS_FIXED;  // known once it is loaded
};

// Those that were installed with the library, whether or not this CPU can run them.
std::vector<Variant> FindVariants();

// The process's one variant. A reproducer links it, and so calls its functions by name.
struct Backend {
  Variant variant;
  ggml_backend_dev_t device = nullptr;  // null if the variant refuses this CPU
  Named<decltype(&ggml_backend_cpu_reg)> registry{};
  Named<decltype(&ggml_threadpool_new)> threadpool_new{};
  Named<decltype(&ggml_threadpool_free)> threadpool_free{};
  Named<decltype(&ggml_graph_plan)> graph_plan{};
  Named<decltype(&ggml_graph_compute)> graph_compute{};
};
const Backend& TheBackend();

// It starts no thread, so the process may fork afterwards.
void Load(const Variant& variant);

// Whether the variant reports this feature, such as "AVX2" or "LLAMAFILE".
bool HasFeature(std::string_view feature);

// vdpbf16ps takes denormals for zero.
inline bool FlushesBf16() { return HasFeature("AVX512_BF16"); }

// Arm's ggml_vec_dot_f16 does: see GGML_F16_VEC in src/ggml-cpu/simd-mappings.h.
inline bool AddsInF16() { return HasFeature("FP16_VA") || HasFeature("SVE"); }

// Of a function of libggml-base; null if this version lacks it.
void* Address(const std::string& name);

// Declines the case if this version lacks it.
template <typename Function>
Term<Function*> Find(const std::string& name) {
  void* address = Address(name);
  if (address == nullptr) throw Declined{"this version has no " + name};
  return {reinterpret_cast<Function*>(address), name};
}

std::string Identity();

}  // namespace lanefuzz::ggml
