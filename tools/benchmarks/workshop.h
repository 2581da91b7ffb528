// Builds altered copies of the built-in plug-in, with Bazel's own commands for the real one. The
// checkout's files are never changed.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lanefuzz::bench {

// The whole new text of some files, by their path in the checkout.
using Edits = std::map<std::string, std::string>;
// Source files, and the object file that stands for each.
using Objects = std::vector<std::pair<std::string, std::filesystem::path>>;

class Workshop {
 public:
  enum Product {
    kObject,   // as the mode's plug-in has it
    kListing,  // assembly with source lines, and without sanitizers
  };

  // Reads the commands that tools/bench has asked Bazel for. `mode` is an engine, or "unsanitized".
  explicit Workshop(const std::string& mode, std::filesystem::path checkout = ".");

  // The plug-in's source files.
  std::vector<std::string> Units() const;

  // Nothing if the edits do not compile. Results are kept for later runs.
  std::optional<std::filesystem::path> Compile(const std::string& unit, const Edits& edits,
                                               Product product = kObject) const;

  // Those first, and then Bazel's object files for the units that are not replaced.
  void Link(const Objects& replaced, const std::filesystem::path& plugin) const;

 private:
  struct Unit {
    std::vector<std::string> flags;
    std::filesystem::path object;
  };

  std::filesystem::path checkout_;
  std::string compiler_;
  std::map<std::string, Unit> units_;
};

}  // namespace lanefuzz::bench
