// A built checkout of lanefuzz: this one, or the released commit that it is compared with.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "testers/worker/backend.h"

namespace lanefuzz::bench {

struct Build {
  std::filesystem::path root;

  static Build Current() { return {std::filesystem::current_path()}; }
  // tools/bench builds it for the benchmarks that ask, unless LANEFUZZ_RELEASED is set and empty.
  static std::optional<Build> Released() {
    const char* root = std::getenv("LANEFUZZ_RELEASED");
    return root != nullptr && *root != '\0' ? std::optional(Build{root}) : std::nullopt;
  }

  std::filesystem::path File(const std::string& path) const { return root / "bazel-bin" / path; }

  BackendSpec Library(const std::string& name) const {
    return {.worker = File("testers/worker/worker"),
            .plugin = File("kernels/adapters/" + name) / (name + ".so"),
            .environment = {"OMP_WAIT_POLICY=passive"}};
  }

  // Runs its `lanefuzz`. `variables` are NAME=value.
  std::vector<std::string> CommandLine(const std::vector<std::string>& arguments,
                                       std::vector<std::string> variables = {}) const {
    variables.insert(variables.begin(), {"env", "LANEFUZZ_BUILT=" + File("").string(),
                                         "LANEFUZZ_CORPUS=" + (root / "corpus").string()});
    variables.push_back(File("tools/cli/lanefuzz"));
    variables.insert(variables.end(), arguments.begin(), arguments.end());
    return variables;
  }
};

}  // namespace lanefuzz::bench
