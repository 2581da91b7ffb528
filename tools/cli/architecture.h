// Which architecture's kernels a command is about, and what it takes to run them on this machine.
#pragma once

#include <filesystem>
#include <string>

#include "tools/cli/options.h"

namespace lanefuzz {

class Architecture {
 public:
  // Throws BadInput if this machine, or this installation, cannot run what the options ask for.
  explicit Architecture(const Options& options);

  // As `uname -m` spells it.
  const std::string& name() const { return name_; }
  bool is_foreign() const { return !sysroot_.empty(); }
  // Where a foreign one's libraries are.
  const std::filesystem::path& sysroot() const { return sysroot_; }

  // BuiltFile, for a program or plug-in that holds kernels.
  std::filesystem::path Built(const std::filesystem::path& path) const;

 private:
  std::string name_;
  std::filesystem::path sysroot_;
};

}  // namespace lanefuzz
