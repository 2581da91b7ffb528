#include "tools/cli/platform.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "testers/case/bad_input.h"
#include "testers/check/vector_length.h"
#include "tools/cli/installation.h"

namespace lanefuzz {
namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Origin, sysroot, emulator, prefix, loader, suite,
                                                package, version)

namespace {

// What was asked for, or else the machine's own, or else the backend's first.
std::string ChooseAmong(const std::vector<std::string>& fitting, const std::string& asked,
                        const std::string& own, const std::string& backend) {
  const auto fits = [&](const std::string& name) { return std::ranges::count(fitting, name) > 0; };
  if (asked.empty()) return fits(own) ? own : fitting[0];
  if (fits(asked)) return asked;
  throw BadInput("--backend {} is for {} only, not {}", backend, fmt::join(fitting, " and "),
                 asked);
}

}  // namespace

Machine Machine::This() {
  Machine machine{kHostArchitecture, "", NativeLengths()};
  if (IsPackaged() || std::getenv("LANEFUZZ_SKIP_SETUP") != nullptr) return machine;
  constexpr std::string_view kKey = "VERSION_CODENAME=";
  std::ifstream system("/etc/os-release");
  for (std::string line; std::getline(system, line);) {
    if (line.starts_with(kKey)) machine.suite = line.substr(kKey.size());
  }
  return machine;
}

Platform::Platform(const Options& options, const Machine& machine)
    : options_(options), arch_(options.arch.empty() ? machine.arch : options.arch) {
  const bool has_prefix = !options.library_prefix.empty();
  if (const auto row = kBackends.find(options.backend); row != kBackends.end()) {
    backend_ = &row->second;
    arch_ = ChooseAmong(backend_->architectures, options.arch, machine.arch, options.backend);
    suite_ =
        ChooseAmong(backend_->suites_on.at(arch_), options.suite, has_prefix ? "" : machine.suite,
                    options.backend +
                        (backend_->suites_on.at(arch_) == backend_->suites ? "" : " on " + arch_));
    // The system's copy would be tested in its place.
    const fs::path library = fs::path(options.library_prefix) / "lib" / ("lib" + backend_->library);
    if (has_prefix && !fs::exists(library.string() + ".so"))
      throw BadInput("--library-prefix: there is no {}.so", fs::absolute(library).string());
  } else if (!options.suite.empty()) {
    throw BadInput("--suite needs a library: give --backend");
  } else if (has_prefix && options.plugin.empty()) {
    throw BadInput("--library-prefix needs a library: give --backend or --plugin");
  }
  is_foreign_ = arch_ != machine.arch;
  if (is_foreign_ && row().emulator.empty())
    throw BadInput("kernels for {} need a machine of that kind", arch_);
  if (is_foreign_ && options.engine == "afl")
    throw BadInput("--engine afl cannot run kernels under an emulator");
  for (const auto& [glob, cpu] : row().variants) {
    const VectorLength* length = LengthIn(glob);
    if (is_foreign_ ||
        (length != nullptr && std::ranges::count(machine.lengths, length->Name()) == 0))
      emulated_cpus_.push_back(fmt::format("{}={}", glob, cpu));
  }
}

std::string Platform::ForKernels(std::string_view label) const {
  return std::string(label).insert(label.find(':') + 1, is_foreign_ ? arch_ + "/" : "");
}

std::string Platform::BackendPlugin(std::string_view mode) const {
  if (backend_ == nullptr)
    return ForKernels(
        fmt::format("//kernels/builtin:builtin{}{}.so", mode.empty() ? "" : ".", mode));
  return ForKernels(fmt::format("//kernels/adapters/{0}:{1}{0}.so", options_.backend,
                                suite_ == backend_->suites[0] ? "" : suite_ + "/"));
}

// Under an emulator there is no ASan to go without, and a library from a prefix may need it.
bool Platform::TakesTurns() const {
  const bool can = !is_foreign_ && options_.engine == "libfuzzer" && !options_.runs &&
                   !options_.no_mutator && !options_.no_features;
  if (options_.unsanitized.empty())
    return can && !options_.always_sanitize && options_.plugin.empty() &&
           options_.library_prefix.empty();
  if (!can)
    throw BadInput(
        "--unsanitized does not work with an emulator, --engine afl, --runs, --no-mutator or "
        "--no-features");
  return true;
}

std::string Platform::OriginLabel() const {
  if (backend_ != nullptr)
    return fmt::format("//third_party:{}/{}/{}/origin.json", options_.backend, suite_, arch_);
  return is_foreign_ ? fmt::format("//third_party:sysroot/{}/origin.json", arch_) : "";
}

std::vector<std::string> Platform::Needs(std::string_view command) const {
  std::vector<std::string> needs;
  const auto need = [&](const char* kind, const std::string& value) {
    needs.push_back(fmt::format("{}={}", kind, value));
  };
  if (command == "layers") {
    need("group", "models");
    need("target", "//testers/models:layers");
    if (backend_ == nullptr && options_.plugin.empty()) return needs;
  }
  need("target", ForKernels("//testers/worker:worker"));
  std::vector<std::string> modes = {"libfuzzer"};
  if (command == "fuzz") need("target", ForKernels("//fuzz:" + options_.engine + "_target"));
  if (command == "fuzz" && TakesTurns()) {
    need("target", "//fuzz:unsanitized_target");
    need("target", "//testers/worker:unsanitized_worker");
    modes.emplace_back();
  }
  if (command == "corpus") need("target", ForKernels("//fuzz:probe"));
  if (command == "coverage") modes.emplace_back("coverage");
  if (options_.engine == "afl") {
    need("group", "afl");
    need("target", "//fuzz:afl_mutator.so");
    modes.emplace_back("afl");
  }
  if (options_.plugin.empty()) {
    for (const std::string& mode : modes) need("target", BackendPlugin(mode));
  }
  if (is_foreign_ || !emulated_cpus_.empty()) need("group", "emulator");
  if (const std::string origin = OriginLabel(); !origin.empty()) {
    need("group", "suites");
    need("target", origin);
  }
  if (backend_ != nullptr && !options_.library_prefix.empty())
    need("prefix", fs::canonical(options_.library_prefix));
  return needs;
}

Origin Platform::ReadOrigin() const {
  Origin origin;
  if (const std::string label = OriginLabel(); !label.empty() && IsBuilt(label))
    origin = nlohmann::json::parse(std::ifstream(BuiltFile(label)));
  if (is_foreign_ && origin.sysroot.empty())
    throw BadInput("kernels for {} run only from tools/lanefuzz, in a checkout", arch_);
  if (!options_.suite.empty() && origin.suite != options_.suite) {
    throw BadInput("--suite works only from tools/lanefuzz, in a checkout, and without {}",
                   "LANEFUZZ_SKIP_SETUP");
  }
  return origin;
}

}  // namespace lanefuzz
