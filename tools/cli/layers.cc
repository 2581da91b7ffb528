#include <sys/wait.h>

#include <charconv>

#include "testers/declared/declaration.h"
#include "testers/text/words.h"
#include "testers/worker/process.h"
#include "tools/cli/installation.h"
#include "tools/cli/subject.h"

namespace lanefuzz {

ExitCode Layers(const Options& options) {
  if (options.backend != "builtin" || !options.plugin.empty())
    const Subject declares_its_formats(options);
  Command command{{BuiltFile("//testers/models:layers"), options.model, Declarations()}};
  for (const std::string_view dim : options.dims) {
    const size_t equals = dim.rfind('=');
    const std::string_view number = Trimmed(dim.substr(equals + 1));
    int32_t extent = 0;
    const char* end = std::from_chars(number.begin(), number.end(), extent).ptr;
    if (equals == std::string_view::npos || end != number.end() || extent < 1)
      throw BadInput("--dim takes NAME=N, with N from 1 to 2^31 - 1, and not {}", Quoted(dim));
    command.arguments.emplace_back(Trimmed(dim.substr(0, equals)));
    command.arguments.push_back(std::to_string(extent));
  }
  Process reader(command);
  const std::optional<int> status = reader.Wait(std::chrono::minutes(10));
  if (status && WIFEXITED(*status)) return static_cast<ExitCode>(WEXITSTATUS(*status));
  if (status && WTERMSIG(*status) == SIGPIPE) return kOwnFailure;
  // ONNX's shape inference trusts a model to be well formed.
  throw BadInput("{} is damaged: its reader {}", options.model,
                 status ? DescribeStatus(*status) : "did not finish");
}

}  // namespace lanefuzz
