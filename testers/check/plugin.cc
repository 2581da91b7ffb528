#include "testers/check/plugin.h"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cstring>
#include <deque>
#include <set>

#include "testers/check/allocator.h"
#include "testers/check/cpu.h"
#include "testers/check/microkernel.h"
#include "testers/check/own_reference.h"
#include "testers/check/sanitizer.h"
#include "testers/check/shared_object.h"
#include "testers/check/vector_length.h"
#include "testers/declared/declaration.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// What the plug-in's entry point has declared so far. Errors wait until it has returned, since no
// exception may cross C.
struct Registration {
  Plugin plugin;
  std::vector<std::pair<KernelDeclaration, lf_kernel>> kernels;
  std::set<std::string> declared;  // operators and formats
  std::string error;

  // Keeps the first error.
  void Try(const std::string& subject, auto add) {
    try {
      add();
    } catch (const BadInput& refusal) {
      if (error.empty()) error = subject + refusal.what();
    }
  }
  void RequireFirst(std::string_view what, std::string_view name) {
    if (!declared.insert(fmt::format("{} {}", what, name)).second)
      throw BadInput("two {} are named {}", what, Quoted(name));
  }
};
Registration* registration = nullptr;

std::string Text(const char* text) { return text != nullptr ? text : ""; }

// C lets an enum hold any number.
bool IsVectors(const lf_vectors& given) { return std::bit_cast<uint32_t>(given) <= LF_VECTORS_RVV; }

// A struct of an older plug-in is shorter, and the rest is zero. That of a newer one is longer, and
// what we would drop from it might be a promise or a limit.
template <typename T>
T Widen(const T* given, std::string_view type) {
  T whole{};
  if (given == nullptr) return whole;
  const std::span bytes(reinterpret_cast<const char*>(given), given->struct_size);
  const size_t known = std::min(bytes.size(), sizeof whole);
  std::memcpy(&whole, given, known);
  registration->Try("", [&] {
    if (std::ranges::any_of(bytes.subspan(known), [](char byte) { return byte != 0; }))
      throw BadInput("an {} sets a member that this lanefuzz does not know; use a newer one", type);
  });
  return whole;
}

void AddOperator(const lf_host*, const lf_operator* given) {
  registration->Try("", [declared = Widen(given, "lf_operator")] {
    Operator& op = Declare(declared);
    registration->RequireFirst("operators", op.name);
    op.reference = OwnReference(op, declared);
  });
}

void AddOwnFormat(const lf_host*, const lf_format* given) {
  registration->Try("", [declared = Widen(given, "lf_format")] {
    Format& format = Declare(declared);
    registration->RequireFirst("formats", format.name);
    if (declared.decode == nullptr)
      throw BadInput("format {} has no `decode`", Quoted(format.name));
    format.decode = declared.decode;
  });
}

void AddKernel(const lf_host*, const lf_kernel* given_kernel, const lf_contract* given_contract) {
  const lf_kernel kernel = Widen(given_kernel, "lf_kernel");
  lf_contract contract = Widen(given_contract, "lf_contract");
  const auto take = [](const char*& text) { return Text(std::exchange(text, nullptr)); };
  KernelDeclaration declaration{Text(kernel.name),     Text(kernel.op),
                                Text(kernel.isa),      std::bit_cast<Type>(kernel.type),
                                take(contract.domain), take(contract.fixed),
                                take(contract.tiles),  take(contract.cpu)};
  declaration.contract = contract;
  if (declaration.isa.empty()) declaration.isa = "unspecified";
  registration->Try(fmt::format("kernel {}: ", Quoted(declaration.name)), [&] {
    if (!IsVectors(kernel.vectors)) throw BadInput("its `vectors` is not in lf_vectors");
    declaration.vectors = kernel.vectors;
  });
  registration->kernels.emplace_back(std::move(declaration), kernel);
}

template <typename Microkernel>
void AddMicrokernel(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract,
                    const Microkernel* given) {
  AddKernel(host, kernel, contract);
  auto& [declaration, functions] = registration->kernels.back();
  static auto& kept = *new std::deque<Microkernel>;  // drivers refer to them
  registration->Try(fmt::format("kernel {}: ", Quoted(declaration.name)), [&] {
    AttachDriver(kept.emplace_back(Widen(given, "lf_gemm, or its like,")), declaration, functions);
  });
}

lf_host host = {
    .struct_size = sizeof(lf_host),
    .add_variant = [](const lf_host*,
                      const char* name) { registration->plugin.variants.push_back(Text(name)); },
    .add_kernel = AddKernel,
    .set_library = [](const lf_host*,
                      const char* name) { registration->plugin.library = Text(name); },
    .allocate = AllocateForKernel,
    .release = ReleaseForKernel,
    .set_implementation = [](const lf_host*,
                             const char* name) { CurrentImplementation() = Text(name); },
    .add_gemm = AddMicrokernel<lf_gemm>,
    .add_igemm = AddMicrokernel<lf_igemm>,
    .add_depthwise = AddMicrokernel<lf_depthwise>,
    .add_operator = AddOperator,
    .add_format = AddOwnFormat,
    .add_block_dot = AddMicrokernel<lf_block_dot>,
    .vector_bytes =
        [](const lf_host*, lf_vectors of) {
          return std::max<size_t>(IsVectors(of) ? CurrentVectorBytes(of) : 0, 16);
        },
};

// A variant is the plug-in's own, which may be empty, and then perhaps this mark and a length.
constexpr char kLengthMark = '@';

const VectorLength* LengthOfVariant(const std::string& variant) {
  const VectorLength* length = LengthIn(variant);
  return length != nullptr && variant.ends_with(kLengthMark + length->Name()) ? length : nullptr;
}

// For each length that one of the kernels scales to.
void AddLengthVariants(const Registration& declared, const std::string& variant, Plugin& plugin) {
  for (const VectorLength& length : kVectorLengths) {
    const auto scales = [&](auto& kernel) { return kernel.first.vectors == length.vectors; };
    if (std::ranges::any_of(declared.kernels, scales))
      plugin.lengths.push_back(variant + kLengthMark + length.Name());
  }
}

void PutAt(const VectorLength& length, KernelDeclaration& kernel) {
  for (std::string* name : {&kernel.name, &kernel.isa}) {
    *name += name->ends_with(length.Family()) ? std::to_string(length.bits) : "-" + length.Name();
  }
  kernel.cpu += fmt::format("{}{}", kernel.cpu.empty() ? "" : " ", length.Feature());
}

}  // namespace

const lf_host* Host() { return &host; }

void SetRecorder(decltype(lf_host::record) record, decltype(lf_host::name_pointer) name_pointer) {
  host.record = record;
  host.name_pointer = name_pointer;
}

std::string& CurrentImplementation() {
  static std::string& implementation = *new std::string;
  return implementation;
}

Plugin LoadPlugin(PluginEntry entry, const std::string& variant, std::string_view only_op) {
  const VectorLength* length = LengthOfVariant(variant);
  const bool has_length = length == nullptr || SwitchTo(*length);
  static std::string& own_variant = *new std::string;
  own_variant = length != nullptr ? variant.substr(0, variant.rfind(kLengthMark)) : variant;
  host.variant = own_variant.empty() ? nullptr : own_variant.c_str();
  Registration declared;
  registration = &declared;
  entry(&host);
  std::fesetenv(FE_DFL_ENV);  // a library may change it as it starts
  registration = nullptr;

  if (!declared.error.empty()) throw BadInput("{}", declared.error);
  Plugin& plugin = declared.plugin;
  if (variant.empty() && plugin.variants.empty() && declared.kernels.empty())
    throw BadInput("the plug-in has no kernels: add one in LF_PLUGIN");
  if (length == nullptr) AddLengthVariants(declared, variant, plugin);
  for (auto& [declaration, functions] : declared.kernels) {
    if (declaration.vectors != (length != nullptr ? length->vectors : LF_VECTORS_FIXED) ||
        (!only_op.empty() && Lowercase(declaration.op) != only_op))
      continue;
    if (length != nullptr) PutAt(*length, declaration);
    const std::string name = declaration.name;
    if (functions.run == nullptr) throw BadInput("kernel {} has no run function", Quoted(name));
    if (std::any_of(plugin.kernels.begin(), plugin.kernels.end(),
                    [&](const Kernel& k) { return k.name() == name; })) {
      throw BadInput("two kernels are named {}", Quoted(name));
    }
    declaration.missing_cpu = MissingCpuFeatures(Lowercase(declaration.cpu));
    if (declaration.missing_cpu.empty() && !has_length) declaration.missing_cpu = length->Name();
    Kernel& kernel = plugin.kernels.emplace_back(std::move(declaration));
    kernel.functions = functions;
    kernel.variant = variant;
  }
  return std::move(plugin);
}

Plugin LoadPlugin(const std::string& path, const std::string& variant, std::string_view only_op) {
  RequireLoadable(path);
  // A library may note the length as it loads.
  if (const VectorLength* length = LengthOfVariant(variant)) SwitchTo(*length);
  void* library = dlopen(SymbolizablePath(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  // A library built with -ffast-math turns denormals off as it loads, for the reference too.
  std::fesetenv(FE_DFL_ENV);
  if (library == nullptr) throw LoaderError(dlerror());
  const auto version = reinterpret_cast<uint32_t (*)()>(dlsym(library, "lanefuzz_abi_version"));
  const auto entry = reinterpret_cast<PluginEntry>(dlsym(library, "lanefuzz_plugin"));
  if (version == nullptr || entry == nullptr)
    throw BadInput("{} has no entry point: define one with LF_PLUGIN", path);
  if (version() > LF_ABI_VERSION) {
    throw BadInput("{} was built for ABI version {}, and this lanefuzz has version {}", path,
                   version(), LF_ABI_VERSION);
  }
  return LoadPlugin(entry, variant, only_op);
}

}  // namespace lanefuzz
