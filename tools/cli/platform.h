// The architecture and the library that a command is about, and what it takes to run them here.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/options.h"
#include "tools/cli/tables.h"

namespace lanefuzz {

struct Machine {
  std::string arch;
  std::string suite;  // its system's codename; empty if libraries are not to follow that
  std::vector<std::string> lengths;  // of vectors, such as "sve256"

  static Machine This();
};

// What the build found when it took the files from this machine or unpacked them. A member that
// does not apply is empty, as all are in a package.
struct Origin {
  std::string sysroot;              // of a foreign architecture
  std::string emulator;             // for that architecture
  std::string prefix;               // holds the library's include/ and lib/
  std::vector<std::string> loader;  // starts a program with the newer C library that it needs
  std::string suite;
  std::string package;  // with Debian's version
  std::string version;  // the library's own
};

class Platform {
 public:
  // Throws BadInput if the machine cannot run what the options ask for.
  explicit Platform(const Options& options, const Machine& machine = Machine::This());

  // As `uname -m` spells it.
  const std::string& arch() const { return arch_; }
  bool is_foreign() const { return is_foreign_; }
  const ArchitectureRow& row() const { return kArchitectures.at(arch_); }
  // GLOB=CPU for each variant that needs the emulator: on a machine of the architecture's own kind,
  // only the vector lengths that it lacks.
  const std::vector<std::string>& emulated_cpus() const { return emulated_cpus_; }

  // Labels. The first is for a program or plug-in that holds kernels, given that of the native one.
  std::string ForKernels(std::string_view label) const;
  std::string BackendPlugin(std::string_view mode) const;  // with no mode, uninstrumented

  // Whether a search takes turns with and without sanitizers. Throws BadInput if it was asked to,
  // and cannot.
  bool TakesTurns() const;

  // What tools/lanefuzz must install and build before `command` runs, as lines of KIND=VALUE.
  std::vector<std::string> Needs(std::string_view command) const;

  // Throws BadInput if this installation lacks what the options ask for.
  Origin ReadOrigin() const;

 private:
  std::string OriginLabel() const;

  const Options& options_;
  const BackendRow* backend_ = nullptr;  // null unless the kernels are a library's
  std::string arch_;
  std::string suite_;
  bool is_foreign_ = false;
  std::vector<std::string> emulated_cpus_;
};

}  // namespace lanefuzz
