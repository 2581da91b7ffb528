// A built checkout of lanefuzz: this one, or the released commit that it is compared with.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/report/json.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/text/words.h"
#include "testers/worker/backend.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/run.h"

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

  // The report of a campaign with one job. `launcher` comes before the command.
  Report Fuzz(std::vector<std::string> options, const std::vector<std::string>& variables = {},
              std::vector<std::string> launcher = {}) const {
    const TemporaryFolder out;
    options.insert(options.begin(), {"fuzz", "--jobs=1", "--out", out.path()});
    std::ranges::copy(CommandLine(options, variables), std::back_inserter(launcher));
    if (const Outcome outcome = Run(launcher); outcome.status != W_EXITCODE(1, 0))
      outcome.Checked();
    return ReportFromJson(ReadFile(out.path() / "report.json"));
  }

  // Its known bugs in that library.
  std::vector<KnownBug> BugsIn(const std::string& library) const {
    std::vector<KnownBug> bugs =
        ParseKnownBugs(ReadFile(root / "corpus/known_bugs.txt"), "known_bugs.txt", library);
    std::erase_if(bugs, [](const KnownBug& bug) { return !bug.IsABug(); });
    return bugs;
  }
};

}  // namespace lanefuzz::bench
